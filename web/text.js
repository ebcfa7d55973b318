// Shows the user's text with marks on it, and tells which part is selected. Offsets count UTF-16 units.
import { el, fill, PRIVATE } from "./dom.js";
import { UNFOLD_STEP } from "./folds.js";
import { CATEGORIES, count, provenance } from "./names.js";
import { inUnits } from "./offsets.js";

// What would not show, or would reorder its neighbours. Line ends, tabs and the parts of an emoji are harmless.
const HARMLESS = String.raw`[\n\t\uFE0E\uFE0F]|\r\n|(?<=[\p{Emoji}\uFE0F])\u200D\p{Extended_Pictographic}`;
const UNSEEN = new RegExp(String.raw`(?:(?!${HARMLESS})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}])+`, "gu");
const MOST_CODES = 3;
const LONGEST_QUOTE = 60;

// For each piece on the page, the range of the text that it stands for.
const places = new WeakMap();

function piece(selector, shown, start, end) {
  const node = el(selector, shown);
  places.set(node, { start, end, isCode: selector === "span.code" });
  return node;
}

function codes(run) {
  const characters = [...run];
  const named = characters.slice(0, MOST_CODES).map((c) => c.codePointAt(0).toString(16).toUpperCase());
  const more = characters.length > MOST_CODES ? ` +${characters.length - MOST_CODES}` : "";
  return named.map((hex) => `U+${hex.padStart(4, "0")}`).join(" ") + more;
}

/** Nodes for a part of `text`, with a code in the place of each character that could not be seen. */
export function visible(text, start = 0, end = text.length) {
  const nodes = [];
  let at = start;
  const plainUpTo = (to) => at < to && nodes.push(piece("span", text.slice(at, to), at, to));
  // One unit more is read, to tell a line end of two characters from a lone carriage return.
  const part = text.slice(start, text[end] === "\n" ? end + 1 : end);
  for (const { 0: run, index } of part.matchAll(UNSEEN)) {
    plainUpTo(start + index);
    at = start + index + run.length;
    nodes.push(piece("span.code", codes(run), start + index, at));
  }
  plainUpTo(end);
  return nodes;
}

/** A value within a line of the page's own words. */
export function quoted(value) {
  const characters = [...value.replace(/\s+/g, " ")];
  const short = characters.slice(0, LONGEST_QUOTE).join("") + (characters.length > LONGEST_QUOTE ? "…" : "");
  return el("bdi.value", visible(short));
}

/** The placeholders of a masked text from the gateway, as marks. */
export function placeholderMarks({ text, spans }) {
  return inUnits(text, spans).map(({ start, end, found }) => ({
    start,
    end,
    attributes: {
      class: "placeholder",
      "data-category": found.category,
      title: `${CATEGORIES[found.category]} · ${provenance(found)}`,
    },
  }));
}

/** Being editable gives a block the browser's own caret and its keys for selecting, while every edit is turned down. */
function withCaret(label) {
  return {
    ...PRIVATE,
    contenteditable: "true",
    inputmode: "none",
    role: "textbox",
    "aria-readonly": "true",
    "aria-multiline": "true",
    "aria-label": label,
    onbeforeinput: (event) => event.preventDefault(),
  };
}

function marked({ text, marks }, { start, end }) {
  const parts = [];
  let at = start;
  for (const mark of marks.filter((m) => m.start < end && m.end > start)) {
    const from = Math.max(mark.start, start);
    parts.push(visible(text, at, from));
    at = Math.min(mark.end, end);
    parts.push(el("mark", mark.attributes, visible(text, from, at)));
  }
  return [...parts, visible(text, at, end)].flat();
}

function block(view, range) {
  const node = el(".block", view.label ? withCaret(view.label) : {});
  const draw = () => fill(node, marked(view, range));
  // What an input method types cannot be turned down, so it is undone.
  node.addEventListener("input", draw);
  draw();
  return node;
}

function fold({ marks, onUnfold }, start, end) {
  const nMarks = marks.filter((mark) => mark.start >= start && mark.end <= end).length;
  const words = `${count(end - start, "more character")}${nMarks > 0 ? `, ${count(nMarks, "finding")}` : ""}`;
  // The top fold opens from its lower end, next to what is being read.
  const from = start === 0 ? Math.max(end - UNFOLD_STEP, 0) : start;
  return el("button.fold", { onclick: () => onUnfold({ start: from, end: Math.min(from + UNFOLD_STEP, end) }) }, words);
}

/**
 * `view` has `text`, its `marks` in order, and for a long text the `windows` to show and `onUnfold(range)`. With a
 * `label`, it can be selected in by keyboard.
 */
export function markedText(view) {
  const node = el(".text");
  let at = 0;
  for (const range of view.windows ?? [{ start: 0, end: view.text.length }]) {
    node.append(...(range.start > at ? [fold(view, at, range.start)] : []), block(view, range));
    at = range.end;
  }
  node.append(...(at < view.text.length ? [fold(view, at, view.text.length)] : []));
  return node;
}

function piecesIn(node) {
  return [...node.querySelectorAll("span")].filter((span) => places.has(span));
}

/** The range of `text` that is selected within `node`, without white space at its ends; or null. */
export function selectedIn(node, text) {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const pieces = range?.intersectsNode(node) ? piecesIn(node).filter((span) => range.intersectsNode(span)) : [];
  if (pieces.length === 0) {
    return null;
  }
  const offsetIn = (span, container, offset, otherwise) => {
    const place = places.get(span);
    if (container !== span.firstChild) {
      return place[otherwise];
    }
    const isInsideCode = place.isCode && offset > 0 && offset < container.length;
    return isInsideCode ? place[otherwise] : place.isCode && offset > 0 ? place.end : place.start + offset;
  };
  const start = offsetIn(pieces[0], range.startContainer, range.startOffset, "start");
  const raw = text.slice(start, offsetIn(pieces.at(-1), range.endContainer, range.endOffset, "end"));
  const from = start + raw.length - raw.trimStart().length;
  return raw.trim() === "" ? null : { start: from, end: from + raw.trim().length };
}

/** Puts the caret at an offset that `node` shows. */
export function placeCaret(node, at) {
  const span = piecesIn(node).findLast((candidate) => places.get(candidate).start <= at);
  const place = places.get(span);
  span.closest(".block").focus();
  getSelection().collapse(span.firstChild, place.isCode ? 0 : Math.min(at, place.end) - place.start);
}
