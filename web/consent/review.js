// What the dialog holds for one waiting request.
import { latestOnly } from "../api.js";
import { el, fill, keyCap, sentence } from "../dom.js";
import { clientName, count, hostOf } from "../names.js";
import { Draft } from "./draft.js";
import { Inspector } from "./inspector.js";
import { keyHints } from "./keys.js";
import { Panes } from "./panes.js";

const HURRY_SECONDS = 20;

function doubts({ texts, unreads }) {
  const nUnsure = texts.flatMap((text) => text.findings).filter((finding) => finding.unsure).length;
  const parts = [
    nUnsure > 0 && `is unsure of ${count(nUnsure, "span")}`,
    unreads.length > 0 && "cannot read all of it",
  ];
  return `Scrim ${parts.filter(Boolean).join(", and ")}.`;
}

export class Review {
  /** `onAnswer(choice, draft)` hears of the user's choice. */
  constructor(question, onAnswer) {
    const draft = new Draft(question);
    const pick = (span) => this.run("pick", span);
    Object.assign(this, { question, draft, onAnswer, selection: null, askPreview: latestOnly() });
    this.deadline = performance.now() + question.seconds_left * 1000;
    this.panes = question.texts.map((_, index) => new Panes(draft, index, pick));
    this.inspector = draft.current && new Inspector(draft, (...command) => this.run(...command));
    this.queue = el("span.badge.queue");
    this.clock = el("span.clock", { role: "timer" });
    this.fault = el("p.fault", { role: "alert" });
    this.unreads = el("input", { type: "checkbox", onchange: () => this.run("toggleUnreads") });
    this.body = el(".body", { tabindex: "-1" }, this.unreadsChoice(), ...this.panes.map((panes) => panes.node));
    this.nodes = [this.header(), this.body, this.inspector?.node, this.fault, this.footer()];
  }

  header() {
    const { client, upstream } = this.question;
    const words = `${clientName(client)} is waiting to send it to ${hostOf(upstream)}. ${doubts(this.question)}`;
    return el(
      "header",
      el("", el("h2", { id: "question" }, "Send this request?"), el("p", { id: "doubts" }, words)),
      el(".timing", this.queue, this.clock),
    );
  }

  unreadsChoice() {
    const { unreads } = this.question;
    const what = unreads.length === 1 ? unreads[0] : `${unreads.length} parts (${[...new Set(unreads)].join(", ")})`;
    const words = el("", el("strong", `Send ${what} unread`), el("p.muted", "Otherwise a note goes in its place."));
    return unreads.length > 0 && el("label.unreads", this.unreads, words, keyCap("I"));
  }

  footer() {
    const button = (selector, words, key, choice) =>
      el(selector, { onclick: () => this.run("answer", choice) }, words, keyCap(key));
    return el(
      "footer",
      this.inspector && keyHints(),
      button("button", "Cancel request", "Esc", "cancel"),
      this.question.can_keep_local && button("button", "Keep local", "L", "local"),
      button("button.primary", "Send", "Enter", "send"),
    );
  }

  /** Call it once the nodes are on the page. */
  start() {
    this.leaveText();
    this.tick();
    this.redraw();
    this.refreshPreview();
  }

  tick() {
    const seconds = Math.max(Math.ceil((this.deadline - performance.now()) / 1000), 0);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    fill(this.clock, "Goes on masked in ", el("strong", time));
    this.clock.classList.toggle("hurry", seconds <= HURRY_SECONDS);
  }

  setQueue(nWaiting) {
    fill(this.queue, nWaiting > 1 && `${nWaiting - 1} more waiting`);
  }

  showFault(error) {
    fill(this.fault, `${sentence(error.message)}.`);
  }

  redraw() {
    const wasInBody = this.body.contains(document.activeElement);
    this.panes.forEach((panes) => panes.draw());
    this.inspector?.draw();
    this.body.querySelector("mark.current")?.scrollIntoView({ block: "nearest" });
    if (wasInBody) {
      this.leaveText();
    }
    this.selection = null;
    this.watchSelection();
  }

  refreshPreview() {
    this.body.setAttribute("aria-busy", "true");
    this.askPreview("preview", this.draft.answer("send")).then(
      ({ texts }) => {
        texts.forEach((masked, index) => this.panes[index].setPreview(masked));
        this.body.setAttribute("aria-busy", "false");
        fill(this.fault);
      },
      (error) => this.showFault(error),
    );
  }

  /** The selection outlasts a move to the button that masks it. */
  watchSelection() {
    if (this.inspector && !this.inspector.node.contains(document.activeElement)) {
      this.selection = this.panes.map((panes) => [panes.index, panes.selected()]).find(([, range]) => range) ?? null;
    }
    this.inspector?.mask.toggleAttribute("disabled", !this.selection);
  }

  // ---- Commands, from a key or a button ----

  run(name, ...args) {
    this[name](...args);
  }

  edit(change) {
    change();
    this.redraw();
    this.refreshPreview();
  }

  editCurrent(change) {
    if (this.draft.current && !this.draft.isLocked(this.draft.current)) {
      this.edit(change);
    }
  }

  answer(choice) {
    if (choice !== "local" || this.question.can_keep_local) {
      this.onAnswer(choice, this.draft);
    }
  }

  enterText() {
    const span = this.draft.current;
    this.panes[span?.text]?.placeCaret(span.end);
  }

  leaveText() {
    getSelection().removeAllRanges();
    this.body.focus({ preventScroll: true });
  }

  go(direction, isUnsureOnly) {
    this.draft.go(direction, isUnsureOnly);
    this.redraw();
  }

  pick(span) {
    this.draft.current = span;
    this.redraw();
  }

  toggle() {
    this.editCurrent(() => this.draft.toggle());
  }

  moveEdge(edge, direction, granularity) {
    this.editCurrent(() => this.draft.moveEdge(edge, direction, granularity));
  }

  setAlways(list) {
    if (this.inspector?.[list].disabled === false) {
      this.edit(() => this.draft.setAlways(list));
    }
  }

  maskSelection() {
    this.watchSelection();
    if (this.selection) {
      this.edit(() => this.draft.add(...this.selection));
      this.leaveText();
    }
  }

  finishText() {
    this.maskSelection();
    this.leaveText();
  }

  toggleUnreads() {
    this.draft.sendsUnreads = this.unreads.isConnected && !this.draft.sendsUnreads;
    this.unreads.checked = this.draft.sendsUnreads;
  }
}
