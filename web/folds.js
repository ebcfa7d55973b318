// Which parts of a long text are shown.
import { whole } from "./offsets.js";

const CONTEXT = 180;
const SHORTEST_FOLD = 400;
const EDGE_SEARCH = 60;

// One click opens this much, so that no text is too long to look into.
export const UNFOLD_STEP = 20000;

function edgeBefore(text, at) {
  const from = Math.max(at - EDGE_SEARCH, 0);
  const near = text.slice(from, Math.max(at, 0));
  const found = near.includes("\n") ? near.lastIndexOf("\n") : near.lastIndexOf(" ");
  return whole(text, from + found + 1);
}

function edgeAfter(text, at) {
  const near = text.slice(at, at + EDGE_SEARCH);
  const found = near.includes("\n") ? near.indexOf("\n") : near.indexOf(" ");
  return whole(text, Math.min(at + Math.max(found, 0), text.length));
}

/** The ranges to show: each of `anchors` with its surroundings. What lies between them is folded. */
export function windowsAround(text, anchors) {
  const windows = [];
  for (const anchor of anchors.toSorted((a, b) => a.start - b.start)) {
    const start = anchor.start - CONTEXT < SHORTEST_FOLD ? 0 : edgeBefore(text, anchor.start - CONTEXT);
    const reach = anchor.end + CONTEXT;
    const end = text.length - reach < SHORTEST_FOLD ? text.length : edgeAfter(text, reach);
    const last = windows.at(-1);
    if (last && start - last.end < SHORTEST_FOLD) {
      last.end = Math.max(last.end, end);
    } else {
      windows.push({ start, end });
    }
  }
  return windows;
}
