// Findings over time, from the audit trail.
import { latestOnly } from "../api.js";
import { el, empty, fill, heading, reporting } from "../dom.js";
import { CATEGORIES, categoryChip, count } from "../names.js";

const HOUR = 3600;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const DATE = { month: "short", day: "numeric" };
const RANGES = [
  { name: "Hour", words: "hour", steps: 30, step_seconds: HOUR / 30, format: CLOCK },
  { name: "Day", words: "24 hours", steps: 24, step_seconds: HOUR, format: CLOCK },
  { name: "Week", words: "7 days", steps: 28, step_seconds: 6 * HOUR, format: DATE },
  { name: "Month", words: "30 days", steps: 30, step_seconds: 24 * HOUR, format: DATE },
];
const MOST_LINES = 5;
const N_TIMES = 5;

const ask = latestOnly();
const content = el("section.card.chart");
const buttons = RANGES.map((choice) => el("button", { onclick: () => choose(choice) }, choice.name));
let range = RANGES[1];

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const totalOf = (step) => sum(Object.values(step));

/** A round number for the distance between lines. */
function lineStep(highest) {
  const least = Math.max(highest / MOST_LINES, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function timeAt(index, format) {
  return new Date(Date.now() - (range.steps - index) * range.step_seconds * 1000).toLocaleString([], format);
}

function bar(step, index, top) {
  const found = Object.keys(CATEGORIES).filter((category) => step[category] > 0);
  const stack = el(".stack");
  stack.style.height = `${(100 * totalOf(step)) / top}%`;
  for (const category of found) {
    stack.appendChild(el("", { "data-category": category })).style.flexGrow = step[category];
  }
  const lines = found.map((category) => `${CATEGORIES[category]}: ${step[category]}`);
  const words = [`From ${timeAt(index, { ...DATE, ...CLOCK })}`, ...lines].join("\n");
  return el(".slot", found.length > 0 ? { title: words, role: "img", "aria-label": words } : {}, stack);
}

function plot(steps) {
  const highest = Math.max(...steps.map(totalOf));
  const distance = lineStep(highest);
  const nLines = Math.ceil(highest / distance);
  const lines = Array.from({ length: nLines + 1 }, (_, i) => (nLines - i) * distance);
  const times = Array.from({ length: N_TIMES - 1 }, (_, i) => timeAt((i * range.steps) / (N_TIMES - 1), range.format));
  return el(
    ".plot",
    el(".lines", ...lines.map((n) => el("", el("span", n.toLocaleString("en", { notation: "compact" }))))),
    el(".bars", ...steps.map((step, index) => bar(step, index, lines[0]))),
    el(".times", ...[...times, "Now"].map((time) => el("span", time))),
  );
}

function legend(steps) {
  const totals = Object.keys(CATEGORIES).map((category) => [category, sum(steps.map((step) => step[category]))]);
  const chips = totals.map(([category, n]) => n > 0 && categoryChip(category, el("b", n.toLocaleString("en"))));
  return el(".chips", chips);
}

export const refresh = reporting(async () => {
  buttons.forEach((button, i) => button.setAttribute("aria-pressed", RANGES[i] === range));
  const { steps } = await ask("chart", { steps: range.steps, step_seconds: range.step_seconds });
  const n = sum(steps.map(totalOf));
  if (n === 0) {
    const words = el("p", "Findings are counted here as requests pass.");
    fill(content, empty(`Nothing found in the last ${range.words}`, words));
  } else {
    fill(content, el("h2", `${count(n, "finding")} in the last ${range.words}`), plot(steps), legend(steps));
  }
});

function choose(choice) {
  range = choice;
  refresh();
}

export const title = "Findings";
export const node = el(
  ".view",
  heading(title, "Counted over all of your gateways. No value is recorded.", el(".segments", buttons)),
  content,
);
