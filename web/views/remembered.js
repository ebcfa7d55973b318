// The user's lists and answers, and the means to take them back.
import { call } from "../api.js";
import { card, el, fill, heading, PRIVATE, reporting, sentence, toast } from "../dom.js";
import { CATEGORIES, categoryChip, count } from "../names.js";
import { visible } from "../text.js";

const LISTS = [
  { list: "deny", name: "Always mask", words: "Whole words, in any case.", hint: "A code word", hasCategory: true },
  { list: "allow", name: "Always allow", words: "Sent as they are, even if found.", hint: "A value that is public" },
  { list: "pattern", name: "Patterns", words: "Every match is masked.", hint: "TICKET-\\d{6}", hasCategory: true },
  { list: "env_file", name: ".env files", words: "Their values are masked as credentials.", hint: "/path/to/.env" },
];

function entryRow(entry, hasCategory) {
  const onclick = reporting(async () => {
    await call("remove", { id: entry.id });
    await refresh();
  });
  const day = new Date(entry.added * 1000).toLocaleDateString([], { month: "short", day: "numeric" });
  return el(
    "li",
    el(".about", el("bdi.value", visible(entry.text)), hasCategory && categoryChip(entry.category)),
    el(".row", el("small", day), el("button.small", { onclick }, "Remove")),
  );
}

function section({ list, name, words, hint, hasCategory }) {
  const rows = el("ul.list");
  const fault = el("p.fault", { role: "alert" });
  const input = el("input", { ...PRIVATE, "aria-label": `Add to ${name}`, placeholder: hint, required: "" });
  const options = Object.entries(CATEGORIES).map(([value, label]) => el("option", { value }, label));
  const category = el("select", { "aria-label": "Category" }, options);
  category.value = "other_pii";
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await call("add", { list, text: input.value, category: category.value });
      input.value = "";
      fill(fault);
      await refresh();
    } catch (error) {
      fill(fault, `${sentence(error.message)}.`);
    }
  }
  const form = el("form", { onsubmit }, input, hasCategory && category, el("button", "Add"));
  const draw = (entries) => fill(rows, entries.filter((e) => e.list === list).map((e) => entryRow(e, hasCategory)));
  return { node: card(name, words, form, fault, rows), draw };
}

const sections = LISTS.map(section);
const nAnswers = el("span");

const forgetAnswers = reporting(async () => {
  await call("forget", {});
  toast("Forgotten. Scrim will decide on those texts afresh.");
  await refresh();
});
const forget = el("button", { onclick: forgetAnswers }, "Forget them");

export const refresh = reporting(async () => {
  const { entries, answers } = await call("words");
  sections.forEach(({ draw }) => draw(entries));
  fill(nAnswers, answers > 0 ? `${count(answers, "text")} remembered` : "None remembered");
  forget.disabled = answers === 0;
});

export const title = "Remembered";
export const node = el(
  ".view.remembered",
  heading(title, "Your own word beats the model's. It holds at once, in all of your gateways."),
  el(".pair", ...sections.map((part) => part.node)),
  card(
    "Answers for single texts",
    "What was approved, cancelled, refused or kept local is not asked about again. None of the text is stored.",
    el(".row.spread", nAnswers, forget),
  ),
);
