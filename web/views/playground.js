// Text through the gateway and back, with nothing sent.
import { latestOnly } from "../api.js";
import { card, el, fill, heading, PRIVATE, reporting, sentence } from "../dom.js";
import { canRemember, denying, maskedText, remember } from "../masked.js";
import { actionBadge, categoryChip, provenance } from "../names.js";
import { excerpt, inUnits } from "../offsets.js";
import { markedText, placeholderMarks, quoted } from "../text.js";

const PAUSE_MILLISECONDS = 200;
const MOST_FINDINGS = 200;

const EXAMPLE = `Hi, this is Maren Holloway. I was charged twice on my card 4111 1111 1111 1111.
Please write to maren@holloway.example or call +44 7700 900123.

DATABASE_URL=postgres://shop:tidy-Heron-4821@db.internal/shop`;

const VERDICTS = { pass: "Passes", mask: "Masked", ask: "Would ask", local: "Stays local", reject: "Refused" };

/** A text box whose `output` shows what `draw` makes of the gateway's answer to it. */
function station(route, label, placeholder, draw, idle) {
  const ask = latestOnly();
  const output = el(".output");
  const input = el("textarea", { ...PRIVATE, "aria-label": label, placeholder, rows: 7 });
  let timer;
  async function update() {
    const text = input.value.toWellFormed();
    try {
      const answer = text === "" ? null : await ask(route, { text });
      if (text === input.value.toWellFormed()) {
        fill(output, answer ? draw(answer, text) : idle());
      }
    } catch (error) {
      idle();
      fill(output, el("p.fault", `${sentence(error.message)}.`));
    }
  }
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MILLISECONDS);
  });
  return { input, output, update };
}

const findings = el("section.card.flush.findings", { hidden: "" });

function findingRow(finding, text) {
  const value = text.slice(finding.start, finding.end);
  const button = (list, words) => {
    const onclick = reporting(async () => {
      await remember(list, excerpt(text, finding), finding.category);
      await masking.update();
    });
    return el("button.small", { onclick, disabled: !canRemember(value) }, words);
  };
  return el(
    "li",
    el(".about", quoted(value), categoryChip(finding.category), el("span.muted", provenance(finding))),
    el(".row", button("allow", "Always allow"), button("deny", "Always mask")),
  );
}

function drawMasked({ action, reason, masked }, text) {
  const found = masked.spans.slice(0, MOST_FINDINGS).map((span) => span.found);
  const words = found.length < masked.spans.length ? `The first ${MOST_FINDINGS} findings` : "Findings";
  findings.hidden = found.length === 0;
  fill(findings, el("header", el("h2", words)), el("ul.list", ...inUnits(text, found).map((f) => findingRow(f, text))));
  const [first] = placeholderMarks(masked);
  restoring.input.placeholder = first ? `Try: Thanks, ${masked.text.slice(first.start, first.end)}.` : "Paste a reply";
  return [
    el(".row", actionBadge(action, VERDICTS[action]), el("span.muted", sentence(reason ?? ""))),
    denying(maskedText(masked), masking.update),
  ];
}

function useExample() {
  masking.input.value = EXAMPLE;
  masking.update();
}

const masking = station("try", "Your text", "Paste a prompt, a log or a file", drawMasked, () => {
  findings.hidden = true;
  return el(".idle", "The masked text shows here.", el("button.small", { onclick: useExample }, "Use an example"));
});

const restoring = station(
  "restore",
  "A reply",
  "Paste a reply",
  ({ text }) => markedText({ text, marks: [] }),
  () => el(".idle", "The reply shows here, with its values back."),
);

export const title = "Playground";
export const node = el(
  ".view.playground",
  heading(title, "Try any text against the policy in force. Nothing here goes to a provider."),
  el(".pair", card("Your text", null, masking.input), card("What the model would see", null, masking.output)),
  findings,
  el(".pair", card("The model's reply", null, restoring.input), card("What you would see", null, restoring.output)),
);

/** The lists may have changed meanwhile. */
export function refresh() {
  masking.update();
  restoring.update();
}
