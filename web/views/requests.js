// The requests that the gateway has decided on, newest first.
import { el, empty, facts, fill, heading, sentence } from "../dom.js";
import { actionBadge, CATEGORIES, categoryChip, clientName, duration, hostOf } from "../names.js";
import { requestDetail } from "./request.js";

const MOST_ROWS = 500;
const COLUMNS = ["Time", "Client", "Action", "Found", "Added"];
const BASE_URLS = [
  ["Anthropic, Gemini", ""],
  ["OpenAI", "/v1"],
];

const shown = [];
const tiles = el(".tiles");
const rows = el(".rows");
const list = el(
  "section.card.flush",
  empty(
    "No requests yet",
    el("p", "Each shows here as it passes. A client comes this way if its base URL is this gateway's:"),
    el(".addresses", facts(BASE_URLS.map(([clients, path]) => [clients, el("code", location.origin + path)]))),
  ),
);

export const title = "Requests";
export const node = el(".view", heading(title, "What your clients sent, and what left this machine."), tiles, list);

function total(kinds) {
  return kinds.reduce((sum, kind) => sum + kind.count, 0);
}

function chips(kinds) {
  return Object.keys(CATEGORIES).map((category) => {
    const n = total(kinds.filter((kind) => kind.category === category));
    return n > 0 && categoryChip(category, el("b", n.toLocaleString("en")));
  });
}

function row(request) {
  const time = new Date(request.time_ms);
  const summary = el(
    "summary",
    el("time", { title: time.toLocaleString() }, time.toLocaleTimeString([], { hourCycle: "h23" })),
    el(".client", el("strong", clientName(request.client)), el("small", hostOf(request.upstream))),
    el(".action", actionBadge(request.action), el("small", sentence(request.reason ?? ""))),
    el(".chips", request.kinds.length > 0 ? chips(request.kinds) : el("span.muted", "Nothing new")),
    el(
      ".added",
      duration(request.added_seconds),
      request.held_seconds > 0 && el("small", `held ${duration(request.held_seconds)}`),
    ),
  );
  const details = el("details.request", summary);
  details.addEventListener("toggle", () => {
    summary.nextSibling?.remove();
    details.append(...(details.open ? [requestDetail(request)] : []));
  });
  return details;
}

function drawTiles() {
  const having = (action) => shown.filter((request) => request.action === action);
  const added = shown.map((request) => request.added_seconds).sort((a, b) => a - b);
  const figures = [
    [shown.length < MOST_ROWS ? "Requests" : "Latest requests", shown.length],
    ["Findings masked", total(having("mask").flatMap((request) => request.kinds))],
    ["Refused or kept local", having("reject").length + having("local").length],
    ["Median time added", added.length > 0 ? duration(added[added.length >> 1]) : "–"],
  ];
  fill(
    tiles,
    figures.map(([words, figure]) => el(".card.tile", el("span", words), el("strong", figure.toLocaleString("en")))),
  );
}

/** After a reconnection the gateway tells of old ones again. */
export function add(requests) {
  const fresh = requests.filter((request) => request.id > (shown.at(-1)?.id ?? 0)).slice(-MOST_ROWS);
  if (fresh.length > 0 && shown.length === 0) {
    fill(list, el(".columns", { "aria-hidden": "true" }, ...COLUMNS.map((name) => el("span", name))), rows);
  }
  for (const request of fresh) {
    shown.push(request);
    rows.prepend(row(request));
  }
  while (shown.length > MOST_ROWS) {
    shown.shift();
    rows.lastChild.remove();
  }
  drawTiles();
}

drawTiles();
