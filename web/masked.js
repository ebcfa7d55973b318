// Texts as they leave, in which the user can select what Scrim missed, and have it masked from then on.
import { call } from "./api.js";
import { el, fill, keyCap, reporting, toast, tool } from "./dom.js";
import { windowsAround } from "./folds.js";
import { excerpt } from "./offsets.js";
import { markedText, placeholderMarks, quoted, selectedIn } from "./text.js";

const OPENING = { start: 0, end: 600 };
const MOST_ANCHORS = 50;
const JSON_ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])/g;

/** Adds an excerpt's text to the list "allow" or "deny". Part of a word is denied as that word. */
export async function remember(list, place, category) {
  const { text } = await call("add", { list, ...place, category });
  toast(quoted(text), list === "deny" ? " is masked from now on." : " is allowed from now on.");
}

export function canRemember(value) {
  return !value.includes("\n");
}

/** An excerpt of JSON, as it reads in the texts that the lists are held against. */
function unescaped(place) {
  const read = (part) => part.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`)).toWellFormed();
  return Object.fromEntries(Object.entries(place).map(([name, part]) => [name, read(part).replaceAll("\0", "\uFFFD")]));
}

// For each text on the page, a function that gives the excerpt selected in it.
const readers = new WeakMap();

export function maskedText(masked, isJson = false) {
  const { text } = masked;
  const marks = placeholderMarks(masked);
  const anchors = [OPENING, ...marks.slice(0, MOST_ANCHORS)];
  const node = el(".masked");
  const draw = () =>
    fill(node, markedText({ text, marks, label: "Masked text", windows: windowsAround(text, anchors), onUnfold }));
  function onUnfold(range) {
    anchors.push(range);
    draw();
  }
  readers.set(node, () => {
    const range = selectedIn(node, text);
    const isClear = range && !marks.some((mark) => mark.start < range.end && mark.end > range.start);
    const place = isClear ? excerpt(text, range) : null;
    return place && isJson ? unescaped(place) : place;
  });
  draw();
  return node;
}

// For each panel on the page, what it does when the selection changes.
const watchers = new WeakMap();

document.addEventListener("selectionchange", () => {
  document.querySelectorAll(".denying").forEach((panel) => watchers.get(panel)());
});

/** Puts a bar under `content`, which holds masked texts, with the button that denies what is selected in them. */
export function denying(content, onDenied = () => {}) {
  let value = null;
  const deny = reporting(async () => {
    // The event for a change of selection can come after the next key.
    watch();
    if (value) {
      await remember("deny", value, "other_pii");
      getSelection().removeAllRanges();
      onDenied();
    }
  });
  const button = tool("button.small", { onclick: deny }, "Always mask", keyCap("M"));
  const words = el("span.muted");
  const onkeydown = (event) => {
    if (event.key.toLowerCase() === "m" && !event.ctrlKey && !event.metaKey) {
      deny();
    }
  };
  const panel = el(".denying", { onkeydown }, content, el(".selection-bar", words, button));
  function watch() {
    if (document.activeElement !== button) {
      const values = [...panel.querySelectorAll(".masked")].map((node) => readers.get(node)());
      value = values.find((found) => found && canRemember(found.text)) ?? null;
      button.disabled = !value;
      fill(words, value ? quoted(value.text) : "Missed something? Select it in the text.");
    }
  }
  watchers.set(panel, watch);
  watch();
  return panel;
}
