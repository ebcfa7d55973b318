// The policy in force.
import { call } from "../api.js";
import { card, el, facts, fill, heading, reporting, sentence } from "../dom.js";
import { actionBadge, CATEGORIES, categoryChip, count } from "../names.js";

const ACTIONS = { pass: "Pass", mask: "Mask", ask: "Ask", local: "Keep local", reject: "Refuse" };

const content = el(".view");

function badge(action) {
  return action ? actionBadge(action, ACTIONS[action]) : el("span.muted", "By score");
}

function scale({ ask_above, mask_from }) {
  const [low, high] = [ask_above.toFixed(2), mask_from.toFixed(2)];
  const bands = [
    ["pass", ask_above, `up to ${low}`],
    ["ask", mask_from - ask_above, `${low} to ${high}`],
    ["mask", 1 - mask_from, `from ${high}`],
  ];
  const band = ([action, width, words]) => {
    const node = el("", { "data-action": action }, el("strong", ACTIONS[action]), el("span", words));
    node.style.flexGrow = width * 100;
    return node;
  };
  return el(".scale", bands.filter(([action, width]) => width > 0 || action === "mask").map(band));
}

/** Each category, and under it the kinds whose action is another. */
function actions(kinds) {
  return Object.keys(CATEGORIES).flatMap((category) => {
    const { action } = kinds[category];
    const others = Object.entries(kinds).filter(([, kind]) => kind.category === category && kind.action !== action);
    const row = ([name, kind]) => [el("code.kind", name), badge(kind.action)];
    return [[categoryChip(category), badge(action)], ...others.map(row)];
  });
}

function behaviour({ gateway, rules_only, version }) {
  return [
    ["Detection", rules_only ? "Rules alone: names and addresses are missed" : "Model and rules"],
    ["Waits for your answer", gateway.unattended ? "Never: it runs unattended" : count(gateway.ask_seconds, "second")],
    ["Images and other files", badge(gateway.unread)],
    ["Placeholders", gateway.style === "uuid" ? "UUIDs" : sentence(gateway.style)],
    ["Note to the model", gateway.note ? "On" : "Off"],
    ["Version", version],
  ];
}

function places({ destinations: to, gate }) {
  const limits = `from sensitivity ${gate.local_sensitivity.toFixed(2)}, or ${count(gate.local_findings, "finding")}`;
  return [
    ["OpenAI", el("code", to.openai)],
    ["Anthropic", el("code", to.anthropic)],
    ["Google", el("code", to.google)],
    ["Local model", to.local ? el("code", `${to.local_model} at ${to.local}`) : el("span.muted", "None")],
    to.local && ["Logs and paths stay local", sentence(limits)],
  ];
}

function tools({ no_credential_tools }) {
  const names = no_credential_tools?.match(/[^,\s]+/g) ?? ["None"];
  return el(".row", ...names.map((name) => el("code.badge", name)));
}

export const refresh = reporting(async () => {
  const policy = await call("policy");
  const settings = [card("Gateway", null, facts(behaviour(policy))), card("Destinations", null, facts(places(policy)))];
  fill(
    content,
    card("By score", "The model scores each span from 0 to 1. A rule's match scores 1.", scale(policy.gate)),
    el(
      ".pair",
      card("By category", "An action holds for every finding above the threshold.", facts(actions(policy.kinds))),
      el(".view", settings),
    ),
    card("Tools that get no credentials", "In their calls, a credential stays a placeholder.", tools(policy.gateway)),
  );
});

export const title = "Policy";
export const node = el(".view", heading(title, "To change it, edit config.ini and restart the gateway."), content);
