// The modal dialog, which takes the waiting requests one after another.
import { call } from "../api.js";
import { el, fill, reporting, toast } from "../dom.js";
import { remember } from "../masked.js";
import { commandFor } from "./keys.js";
import { Review } from "./review.js";

// Keys and clicks count only after a pause this long. Before it, they were meant for whatever was there.
const QUIET_MILLISECONDS = 600;
const TICK_MILLISECONDS = 250;
// How far the page's countdown may be behind the gateway's.
const LAG_MILLISECONDS = 2000;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

const dialog = el("dialog.consent", { "aria-labelledby": "question", "aria-describedby": "doubts" });
let waiting = [];
let shownId = null;
let review = null;
let isAnswering = false;
let armTimer;

function disarm() {
  dialog.classList.remove("armed");
  clearTimeout(armTimer);
  armTimer = setTimeout(() => dialog.classList.add("armed"), QUIET_MILLISECONDS);
}

function isArmed() {
  return dialog.classList.contains("armed");
}

function onKey(event) {
  if (!review || MODIFIERS.includes(event.key)) {
    return;
  }
  if (!isArmed()) {
    event.preventDefault();
    disarm();
    return;
  }
  const command = commandFor(event);
  if (command) {
    event.preventDefault();
    // A key that is held down may go on moving, but does nothing else twice.
    if (!event.repeat || event.key.startsWith("Arrow")) {
      review.run(...command);
    }
  }
}

const keepEntries = reporting(async (entries) => {
  for (const entry of entries) {
    await remember(...entry);
  }
});

async function answer(choice, draft) {
  const asked = review;
  if (!isArmed() || isAnswering) {
    return;
  }
  isAnswering = true;
  try {
    await call("answer", draft.answer(choice));
    await keepEntries(draft.entries(choice));
  } catch (error) {
    if (error.status === 404) {
      toast("Your answer came too late: that request no longer waits.");
    } else {
      asked.showFault(error);
      isAnswering = false;
    }
  }
}

function close() {
  shownId = review = null;
  dialog.close();
  fill(dialog);
}

async function show(id) {
  shownId = id;
  review = null;
  disarm();
  const question = await call("question", { id }).catch(() => null);
  if (shownId !== id) {
    return;
  }
  if (!question) {
    close();
    return;
  }
  review = new Review(question, answer);
  isAnswering = false;
  review.setQueue(waiting.length);
  fill(dialog, review.nodes);
  dialog.showModal();
  review.start();
  disarm();
}

/** `ids` are those of all waiting requests, oldest first. */
export function setWaiting(ids) {
  waiting = ids;
  if (ids.includes(shownId)) {
    review?.setQueue(ids.length);
    return;
  }
  if (review && !isAnswering) {
    const isLate = performance.now() > review.deadline - LAG_MILLISECONDS;
    toast(isLate ? "Time ran out, so the request went on with all findings masked." : "That request no longer waits.");
  }
  if (ids.length > 0) {
    show(ids[0]);
  } else {
    close();
  }
}

document.body.append(dialog);
document.addEventListener("keydown", onKey, true);
document.addEventListener("selectionchange", () => review?.watchSelection());
// Coming back to the tab is another way for the dialog to appear under the user's fingers.
window.addEventListener("focus", disarm);
// Only an answer closes it, whatever else the browser takes for a wish to.
dialog.addEventListener("close", () => review && !dialog.open && dialog.showModal());
setInterval(() => review?.tick(), TICK_MILLISECONDS);
