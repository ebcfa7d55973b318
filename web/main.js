// Signs in, shows the view that the address names, and passes the gateway's news on.
import { follow, isSignedIn, signIn, ticketInAddress } from "./api.js";
import { setWaiting } from "./consent/dialog.js";
import { el, empty, fill } from "./dom.js";
import { seated } from "./seats.js";
import * as chart from "./views/chart.js";
import * as playground from "./views/playground.js";
import * as policy from "./views/policy.js";
import * as remembered from "./views/remembered.js";
import * as requests from "./views/requests.js";

// Each has a `title` and a `node`, and may have `refresh`, for when it comes into sight.
const VIEWS = { requests, playground, chart, policy, remembered };

const main = document.querySelector("main");
const nav = document.querySelector("nav");
const status = document.getElementById("status");
const banner = document.getElementById("banner");
let view = null;

function setStatus(state, words) {
  status.dataset.state = state;
  fill(status, words);
  banner.hidden = state !== "lost";
}

function showWaiting(ids) {
  document.title = ids.length > 0 ? `(${ids.length}) Waiting for you · Scrim` : "Scrim";
  setWaiting(ids);
}

function showView() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "requests";
  view = VIEWS[name];
  for (const link of nav.children) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  fill(main, view.node);
  view.refresh?.();
}

function showLocked(title, words) {
  view = null;
  setStatus("locked", "Locked");
  showWaiting([]);
  fill(nav);
  const logo = el("img", { src: "/console/icon.svg", alt: "", width: 44, height: 44 });
  fill(main, el(".card.locked", logo, empty(title, el("p", words), el("code.command", "scrim console"))));
}

function onNews(news) {
  setStatus("live", `Live on ${location.host}`);
  requests.add(news.requests);
  showWaiting(news.waiting);
  if (view === chart && news.requests.length > 0) {
    chart.refresh();
  }
}

function onLost() {
  setStatus("lost", "Disconnected");
  showWaiting([]);
}

window.addEventListener("hashchange", () => {
  if (ticketInAddress() !== null) {
    location.reload();
  } else if (view) {
    showView();
  }
});

fill(banner, el("strong", "The gateway does not answer."), " It may have stopped. This page keeps trying to reach it.");
const wasTicketGood = await signIn();
if (isSignedIn()) {
  fill(
    nav,
    Object.entries(VIEWS).map(([name, { title }]) => el("a", { href: `#${name}` }, title)),
  );
  showView();
  await seated((signal) => follow(onNews, onLost, signal));
  if (isSignedIn()) {
    showLocked("This console is open in newer tabs", "Reload to use it here, or open it anew from a terminal:");
  } else {
    showLocked("The gateway has restarted", "This page belongs to the one before. Open the new one from a terminal:");
  }
} else if (wasTicketGood) {
  showLocked("This console is locked", "It shows real values, so only you may see it. Open it from a terminal:");
} else {
  showLocked("This link is used up", "A link works once, and for ten minutes. Get another from a terminal:");
}
