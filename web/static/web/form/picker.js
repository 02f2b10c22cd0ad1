// Choosing one thing out of very many: a search box above the first matches.

import { openDialog } from "../lib/dialog.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";

const BATCH = 50;

/**
 * `find(keyword)` gives the matches, or a promise of them; `row(match)` draws one. Only a batch is drawn
 * at a time, so that thousands of matches cost no more than fifty.
 */
export function searchableList({ find, row, placeholder = gettext("Search"), delay = 0, whenNone = gettext("Nothing matches. Try fewer characters.") }) {
  const input = el("input.fc-input", { type: "search", placeholder, "aria-label": placeholder, autocomplete: "off" });
  const rows = el(".fc-options");
  const status = el("p.fc-muted", { role: "status" });
  const more = el("button.fc-button.fc-plain", { type: "button", hidden: true }, gettext("Show more"));
  let matches = [];
  let timer;

  function drawBatch() {
    const batch = matches.slice(rows.children.length, rows.children.length + BATCH).map(row);
    rows.append(...batch);
    more.hidden = rows.children.length === matches.length;
    return batch;
  }

  async function search() {
    const keyword = input.value;
    let message = "";
    let found = [];
    try {
      found = await find(keyword.trim());
      if (!found.length && keyword) message = whenNone;
    } catch (error) {
      message = error.message;
    }
    if (keyword !== input.value) return; // A later search has overtaken this one.
    matches = found;
    put(rows);
    put(status, message);
    drawBatch();
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, delay);
  });
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  more.addEventListener("click", () => {
    const [first] = drawBatch();
    (first.querySelector("input") || first).focus();
  });
  search();
  return el(".fc-searchable", {}, input, el(".fc-matches", {}, rows, more, status));
}

/** A promise of the chosen match, { label, note?, disabled? }, or of undefined. */
export function pick({ title, ...search }) {
  const row = (match) =>
    el(
      "button.fc-option",
      { type: "button", disabled: Boolean(match.disabled), onclick: () => dialog.close(match) },
      el("span.fc-option-label", {}, match.label),
      match.note && el("span.fc-option-note", {}, match.note),
    );
  const dialog = openDialog({ title, body: el(".fc-form", {}, searchableList({ ...search, row })) });
  dialog.element.classList.add("fc-picker");
  return dialog.closed;
}

/** Looks like a drop-down and opens a picker. `choose()` gives a promise of a match. */
export function pickerButton({ field, attributes, label, choose, onPick }) {
  const text = el("span", { id: `${attributes.id}-value` });
  const named = { ...attributes, "aria-labelledby": `${attributes["aria-labelledby"]} ${text.id}` };
  const button = el("button.fc-input.fc-drop", { ...named, type: "button", "aria-haspopup": "dialog" }, text);
  const clear = el("button.fc-button.fc-plain.fc-clear", { type: "button" }, gettext("Clear the choice"));

  function show(chosen) {
    put(text, chosen || field.placeholder || gettext("Choose"));
    button.classList.toggle("fc-unchosen", !chosen);
    clear.hidden = !chosen || field.required;
  }

  function take(match) {
    show(match && match.label);
    onPick(match);
    button.focus();
  }

  button.addEventListener("click", () => choose().then((match) => match && take(match)));
  clear.addEventListener("click", () => take(undefined));
  show(label);
  return el(".fc-clearable", {}, button, clear);
}
