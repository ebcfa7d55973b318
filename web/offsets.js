// The gateway counts UTF-8 bytes, and JavaScript UTF-16 units. Only this file knows of both.

const STEP_WINDOW = 256;
// The longest entry of a list, so a word that is cut here is refused.
const EXCERPT_REACH = 4096;

function utf8Length(codePoint) {
  return 1 + (codePoint >= 0x80) + (codePoint >= 0x800) + (codePoint >= 0x10000);
}

/** Converts offsets, which is one pass over the text as long as they rise. */
function converter(text, from, to) {
  let at = { units: 0, bytes: 0 };
  return (offset) => {
    at = offset < at[from] ? { units: 0, bytes: 0 } : at;
    while (at[from] < offset && at.units < text.length) {
      const codePoint = text.codePointAt(at.units);
      at.units += codePoint > 0xffff ? 2 : 1;
      at.bytes += utf8Length(codePoint);
    }
    return at[to];
  };
}

function convertAll(ranges, convert) {
  return ranges.map((range) => ({ ...range, start: convert(range.start), end: convert(range.end) }));
}

export function inUnits(text, ranges) {
  return convertAll(ranges, converter(text, "bytes", "units"));
}

export function inBytes(text, ranges) {
  return convertAll(ranges, converter(text, "units", "bytes"));
}

/** `at`, or the start of the surrogate pair that it splits. */
export function whole(text, at) {
  return at > 0 && text.codePointAt(at - 1) > 0xffff ? at - 1 : at;
}

/** A range's text, and enough around it for the gateway to see where its words end. */
export function excerpt(text, { start, end }) {
  return {
    before: text.slice(whole(text, Math.max(start - EXCERPT_REACH, 0)), start),
    text: text.slice(start, end),
    after: text.slice(end, whole(text, end + EXCERPT_REACH)),
  };
}

/** The next edge of a "grapheme" or a "word" from `at`, in the direction 1 or -1. */
export function step(text, at, direction, granularity) {
  const from = whole(text, Math.max(at - STEP_WINDOW, 0));
  const to = whole(text, Math.min(at + STEP_WINDOW, text.length));
  const parts = [...new Intl.Segmenter("en", { granularity }).segment(text.slice(from, to))];
  const edges = [...parts.map((part) => from + part.index), to];
  return (direction > 0 ? edges.find((edge) => edge > at) : edges.findLast((edge) => edge < at)) ?? at;
}

function placeAcross(pairs, at) {
  const pair = pairs.findLast(([here]) => here.start <= at);
  if (!pair) {
    return at;
  }
  const [here, there] = pair;
  return at < here.end ? there.start : there.end + (at - here.end);
}

/** Gives the range of another text that matches one here. Each pair is [range here, range there], in order. */
export function across(pairs, { start, end }) {
  return { start: placeAcross(pairs, start), end: placeAcross(pairs, end) };
}
