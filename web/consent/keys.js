// The dialog's keys, as the commands that they stand for.
import { el } from "../dom.js";

const ANYWHERE = {
  u: ["toggle"],
  a: ["setAlways", "allow"],
  d: ["setAlways", "deny"],
  m: ["maskSelection"],
  n: ["go", 1, true],
  t: ["enterText"],
  i: ["toggleUnreads"],
  l: ["answer", "local"],
};

// The arrows are the caret's there.
const IN_TEXT = { enter: ["finishText"], escape: ["leaveText"] };

const OUTSIDE_TEXT = {
  enter: ["answer", "send"],
  escape: ["answer", "cancel"],
  arrowup: ["go", -1],
  arrowdown: ["go", 1],
};

const SIDEWAYS = { arrowleft: -1, arrowright: 1 };

/** A command and its arguments, or undefined for a key that is left to the browser. */
export function commandFor(event) {
  const key = event.key.toLowerCase();
  const isInText = event.target.isContentEditable;
  if (key in SIDEWAYS && !isInText) {
    const granularity = event.altKey || event.ctrlKey ? "word" : "grapheme";
    return ["moveEdge", event.shiftKey ? "start" : "end", SIDEWAYS[key], granularity];
  }
  const pressesButton = key === "enter" && event.target.matches("button");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesButton) {
    return undefined;
  }
  // A keyboard in another script has its letters at the same places.
  const letter = /^\p{L}$/u.test(key) && !/[a-z]/.test(key) ? event.code.replace("Key", "").toLowerCase() : key;
  return ANYWHERE[letter] ?? (isInText ? IN_TEXT : OUTSIDE_TEXT)[key];
}

const HINTS = [
  [["↑", "↓"], "span"],
  [["N"], "next unsure"],
  [["←", "→"], "end"],
  [["Shift", "←", "→"], "start"],
  [["T"], "select in the text"],
];

export function keyHints() {
  const hint = ([keys, words]) => el("span", ...keys.map((key) => el("kbd", key)), ` ${words}`);
  return el("p.hints", HINTS.map(hint));
}
