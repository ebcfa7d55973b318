// One text of a waiting request, beside the form in which it would be sent.
import { el, fill } from "../dom.js";
import { windowsAround } from "../folds.js";
import { ORIGINS, score } from "../names.js";
import { across, inUnits } from "../offsets.js";
import { markedText, placeCaret, placeholderMarks, selectedIn } from "../text.js";

export class Panes {
  /** `onPick(span)` hears of a click on a span. */
  constructor(draft, index, onPick) {
    const { text, origin } = draft.question.texts[index];
    Object.assign(this, { draft, index, text, onPick, opened: [], preview: null });
    this.original = el(".original");
    this.sent = el(".sent");
    this.node = el(
      ".panes",
      el("section", el("h3", ORIGINS[origin]), this.original),
      el("section", el("h3", "What will be sent"), this.sent),
    );
  }

  markOf(span) {
    const { draft } = this;
    const classes = { unsure: span.finding?.unsure, unmasked: !span.isMasked, current: span === draft.current };
    const attributes = {
      class: Object.keys(classes)
        .filter((name) => classes[name])
        .join(" "),
      "data-category": draft.categoryOf(span),
      "data-score": span.finding?.source === "model" || span.finding?.unsure ? score(span.finding) : undefined,
      onclick: () => getSelection().isCollapsed && this.onPick(span),
    };
    return { start: span.start, end: span.end, attributes };
  }

  /** Whatever is in doubt, or the user has had a hand in, stays in sight. */
  windows() {
    const spans = this.draft.spansIn(this.index);
    const isNotable = (span) => !span.finding || span.finding.unsure || !span.isMasked || span === this.draft.current;
    const anchors = [...spans.filter(isNotable), ...this.opened];
    return windowsAround(this.text, anchors.length > 0 ? anchors : [{ start: 0, end: 0 }]);
  }

  unfold(range) {
    this.opened.push(range);
    this.draw();
  }

  draw() {
    const marks = this.draft.spansIn(this.index).map((span) => this.markOf(span));
    const windows = this.windows();
    const onUnfold = (range) => this.unfold(range);
    fill(this.original, markedText({ text: this.text, marks, windows, onUnfold, label: "Your text" }));
    this.drawPreview(windows);
  }

  setPreview(masked) {
    const marks = placeholderMarks(masked);
    const originals = inUnits(
      this.text,
      masked.spans.map((span) => span.found),
    );
    const forth = originals.map((original, i) => [original, marks[i]]);
    this.preview = { text: masked.text, marks, forth, back: forth.map((pair) => pair.toReversed()) };
    this.drawPreview(this.windows());
  }

  /** It is folded at the same places as the original. */
  drawPreview(windows) {
    if (this.preview) {
      const { text, marks, forth, back } = this.preview;
      const onUnfold = (range) => this.unfold(across(back, range));
      fill(this.sent, markedText({ text, marks, windows: windows.map((range) => across(forth, range)), onUnfold }));
    }
  }

  /** A range of the original, in whichever pane it was selected. */
  selected() {
    const inPreview = this.preview && selectedIn(this.sent, this.preview.text);
    const range = selectedIn(this.original, this.text) ?? (inPreview && across(this.preview.back, inPreview));
    return range && range.start < range.end ? range : null;
  }

  placeCaret(at) {
    placeCaret(this.original, at);
  }
}
