// One request, opened: its new texts as they left, or its whole body.
import { call } from "../api.js";
import { el, fill, sentence } from "../dom.js";
import { denying, maskedText } from "../masked.js";
import { count, ORIGINS } from "../names.js";

const FIRST_TEXTS = 12;

const NOT_SENT = {
  local: "It went to your own model, and its text is not kept.",
  reject: "Nothing of it left this machine, and its text is not kept.",
};

function labelled(masked, index, all) {
  const isNewOrigin = masked.origin !== all[index - 1]?.origin;
  return el("section", isNewOrigin && el("h3", ORIGINS[masked.origin]), maskedText(masked));
}

/** An agent's first request has hundreds of tool descriptions, which would bury the rest. */
function newTexts(texts) {
  const notable = texts.filter((text) => ["user", "tool"].includes(text.origin) || text.spans.length > 0);
  const first = (notable.length > 0 ? notable : texts).slice(-FIRST_TEXTS);
  const node = el(".texts", first.map(labelled));
  const onclick = () => fill(node, texts.map(labelled));
  if (first.length < texts.length) {
    node.prepend(el("button.fold", { onclick }, count(texts.length - first.length, "more text")));
  }
  return texts.length > 0 ? node : el("p.muted", "All of its text had been sent before.");
}

function sent({ texts, body }, route) {
  const content = el(".content");
  const forms = {
    "New text": () => newTexts(texts),
    "Whole body": () => (body ? maskedText({ text: body, spans: [] }, true) : el("p.muted", "It has no body.")),
  };
  const buttons = Object.keys(forms).map((name) => el("button", { onclick: () => choose(name) }, name));
  function choose(name) {
    buttons.forEach((button) => button.setAttribute("aria-pressed", button.textContent === name));
    fill(content, forms[name]());
  }
  choose("New text");
  return [el(".row.spread", el(".segments", buttons), el("code.muted", route)), denying(content)];
}

export function requestDetail(request) {
  const node = el(".detail", el("p.muted", NOT_SENT[request.action] ?? "Loading…"));
  if (!(request.action in NOT_SENT)) {
    call("request", { id: request.id }).then(
      (kept) => fill(node, sent(kept, request.route)),
      (error) => fill(node, el("p.muted", `${sentence(error.message)}.`)),
    );
  }
  return node;
}
