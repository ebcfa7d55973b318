// The gateway's words, as a person would say them.
import { el } from "./dom.js";

export const CATEGORIES = {
  secret: "Credential",
  private_person: "Name",
  private_email: "Email",
  private_phone: "Phone",
  private_address: "Address",
  account_number: "Account",
  private_url: "URL",
  private_date: "Date",
  other_pii: "Other",
};

export const ORIGINS = {
  system: "System prompt or tool definition",
  user: "Your message",
  assistant: "The model's earlier words",
  tool: "Tool result",
  side: "Header or metadata",
};

const SOURCES = { rule: "matched a rule", repeat: "repeats another finding", user: "your own choice" };

const PAST_ACTIONS = { pass: "Passed", mask: "Masked", local: "Kept local", reject: "Refused" };

export function count(n, one, several = `${one}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? one : several}`;
}

export function duration(seconds) {
  if (seconds >= 1) {
    return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  }
  return `${(seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

export function clientName(client) {
  return client === "other" ? "A client" : client;
}

export function hostOf(url) {
  return URL.canParse(url) ? new URL(url).host : (url ?? "");
}

export function categoryChip(category, ...rest) {
  return el("span.chip", { "data-category": category }, CATEGORIES[category], ...rest);
}

export function actionBadge(action, words = PAST_ACTIONS[action]) {
  return el("span.badge", { "data-action": action }, words);
}

/** Rounded down, so that a score below a threshold never looks as if it had reached it. */
export function score(finding) {
  return (Math.floor(finding.score * 100 + 1e-4) / 100).toFixed(2);
}

/** How a finding came about: "iban · matched a rule". */
export function provenance(finding) {
  const how = SOURCES[finding.source] ?? `score ${score(finding)}`;
  return finding.kind === finding.category ? how : `${finding.kind} · ${how}`;
}
