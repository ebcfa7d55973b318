// Building the page. A string only ever becomes a text node.

const TOAST_MILLISECONDS = 6000;

// For whatever holds the user's text: a spelling checker may send it away, and a form's memory writes it to disk.
export const PRIVATE = { spellcheck: "false", autocomplete: "off", writingsuggestions: "false", "data-gramm": "false" };

/** One at a time, since a long text has more pieces than a call can have arguments. */
function append(node, children) {
  for (const child of children.flat().filter((candidate) => candidate || candidate === 0)) {
    node.append(child);
  }
}

/** el("p.note", {title, onclick}, ...children). The attributes may be left out, and a child may be false or a list. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== false && value !== undefined) {
      node.setAttribute(name, value);
    }
  }
  append(node, rest);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren();
  append(node, children);
}

export function keyCap(name) {
  return el("kbd", { "aria-hidden": "true" }, name);
}

/** A button that leaves the focus, and with it any selection, where it is. */
export function tool(selector, attributes, ...children) {
  return el(selector, { onmousedown: (event) => event.preventDefault(), ...attributes }, ...children);
}

export function heading(title, words, ...aside) {
  return el("header.heading", el("", el("h1", title), el("p", words)), ...aside);
}

export function card(title, words, ...children) {
  return el("section.card", el("header", el("h2", title), words && el("p", words)), ...children);
}

/** Each row is a name and what stands beside it, or false. */
export function facts(rows) {
  return el("dl.facts", ...rows.filter(Boolean).map(([name, value]) => el("", el("dt", name), el("dd", value))));
}

export function empty(title, ...children) {
  return el(".empty", el("h2", title), ...children);
}

let toastTimer;

/** As a popover it shows above the dialog too. */
export function toast(...children) {
  const node = document.getElementById("toast");
  fill(node, ...children);
  node.togglePopover(false);
  node.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.togglePopover(false), TOAST_MILLISECONDS);
}

export function sentence(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Wraps what the user starts, so that a failure is shown. */
export function reporting(work) {
  return async (...args) => {
    try {
      await work(...args);
    } catch (error) {
      toast(`${sentence(error.message)}.`);
    }
  };
}
