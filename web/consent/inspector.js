// The strip that tells of the current span, with a button for all that can be done to it.
import { el, fill, keyCap, tool } from "../dom.js";
import { canRemember } from "../masked.js";
import { actionBadge, categoryChip, provenance } from "../names.js";
import { quoted } from "../text.js";

const ALWAYS = { allow: "allowed from now on, if you send", deny: "masked from now on, once you answer" };

export class Inspector {
  /** `run(name, ...args)` carries out one of the review's commands. */
  constructor(draft, run) {
    const button = (words, key, ...command) =>
      tool("button.small", { onclick: () => run(...command), "aria-keyshortcuts": key }, words, keyCap(key));
    const arrow = (label, sign, ...command) =>
      tool("button.small.square", { onclick: () => run(...command), "aria-label": label, title: label }, sign);
    const edge = (words, name) =>
      el(
        ".stepper",
        arrow(`Move the ${name} left`, "‹", "moveEdge", name, -1, "grapheme"),
        el("span", words),
        arrow(`Move the ${name} right`, "›", "moveEdge", name, 1, "grapheme"),
      );
    this.draft = draft;
    this.place = el("span");
    this.about = el(".about", { "aria-live": "polite" });
    this.toggle = button(el("span.either"), "U", "toggle");
    this.allow = button("Always allow", "A", "setAlways", "allow");
    this.deny = button("Always mask", "D", "setAlways", "deny");
    this.mask = button("Mask selection", "M", "maskSelection");
    this.edges = [edge("Start", "start"), edge("End", "end")];
    const places = el(".stepper", arrow("Previous span", "↑", "go", -1), this.place, arrow("Next span", "↓", "go", 1));
    this.node = el(
      "section.inspector",
      { "aria-label": "The current span" },
      el(".row", places, this.about),
      el(".row", this.toggle, this.edges, this.allow, this.deny, this.mask),
    );
  }

  draw() {
    const { draft } = this;
    const span = draft.current;
    const value = draft.valueOf(span);
    const isLocked = draft.isLocked(span);
    fill(this.place, `${draft.spans.indexOf(span) + 1} of ${draft.spans.length}`);
    fill(
      this.about,
      quoted(value),
      categoryChip(draft.categoryOf(span)),
      span.isMasked ? span.finding?.unsure && actionBadge("ask", "Unsure") : actionBadge("reject", "Goes in clear"),
      el("span.muted", ALWAYS[span.always] ?? (span.finding ? provenance(span.finding) : "added by you")),
    );
    fill(this.toggle.firstChild, span.isMasked ? "Unmask" : "Mask");
    for (const button of [this.toggle, ...this.edges.flatMap((edge) => [...edge.querySelectorAll("button")])]) {
      button.disabled = isLocked;
    }
    for (const list of ["allow", "deny"]) {
      this[list].disabled = isLocked || !canRemember(value);
      this[list].setAttribute("aria-pressed", span.always === list);
    }
  }
}
