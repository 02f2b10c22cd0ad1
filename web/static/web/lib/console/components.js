// Builders for the elements that components.css styles.

import { ApiError } from "../api.js";
import { el, put, set, uniqueId } from "../dom.js";
import { gettext } from "../i18n.js";
import { toast } from "../toast.js";

export const icon = (name) => el("i.icon", { "data-icon": name, "aria-hidden": true });

export const badge = (text, tone) => el("span.badge", { class: tone }, text);

/** `look` is a list of classes such as "primary small". See `guarded` for what `run` may do. */
export function button(label, run, { look, symbol, ...attributes } = {}) {
  return el("button.btn", { type: "button", class: look, onclick: guarded(run), ...attributes }, symbol && icon(symbol), label);
}

export function iconButton(symbol, label, run, { look = "quiet small", ...attributes } = {}) {
  return button(null, run, { look: `${look} square`, symbol, "aria-label": label, title: label, ...attributes });
}

export function linkButton(label, href, { look, symbol, ...attributes } = {}) {
  return el("a.btn", { href, class: look, ...attributes }, symbol && icon(symbol), label);
}

/** A drop-down of { label, symbol, run | href, danger }. Entries that are false are left out. */
export function menu(label, entries) {
  const entry = ({ label: text, symbol, run, href, danger }) =>
    el(href ? "a" : "button", { class: danger && "danger", ...(href ? { href } : { type: "button", onclick: guarded(run) }) }, icon(symbol), text);
  return el(
    "details.menu",
    {},
    el("summary.btn.quiet.square", { "aria-label": label, title: label }, icon("more_horiz")),
    el("div", {}, entries.filter(Boolean).map(entry)),
  );
}

/** A handler that ignores a second click while it runs, and shows a refusal of the API as a toast. */
export function guarded(run) {
  let running = false;
  return async (event) => {
    if (running) return;
    running = true;
    try {
      await run(event);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(error.message, "error");
    } finally {
      running = false;
    }
  };
}

/** An input with its label, its hint and a place for its problem. */
export function control(label, input, hint) {
  const id = (input.id = uniqueId());
  set(input, "aria-describedby", `${id}-hint ${id}-problem`);
  return el(
    ".control",
    {},
    el("label", { for: id }, label),
    input,
    el("p.hint", { id: `${id}-hint`, hidden: !hint }, hint),
    el("p.problem", { id: `${id}-problem` }),
  );
}

/** Shows a message in a `control`, unfolding one that is folded away, or with "" takes it away. */
export function showProblem(box, message) {
  if (box.matches("details.more")) {
    box.open ||= Boolean(message);
    return showProblem(box.lastChild, message);
  }
  box.querySelector(":scope > .problem").textContent = message;
  const input = box.querySelector(":scope > .input");
  if (input) set(input, "aria-invalid", message ? true : null);
}

/** A problem's message, with the number of the list item that `path` names, if it names one. */
export function withItemNumber(path, message) {
  const [, index] = path.match(/\[(\d+)\]/) ?? [];
  return index ? gettext("No. %(number)s: %(message)s", { number: Number(index) + 1, message }) : message;
}

export const checkbox = (label, attributes) => el("label.check", {}, el("input", { type: "checkbox", ...attributes }), label);

/** `choices` are [value, label] pairs. */
export function select(choices, value, attributes) {
  return el("select.input", { ...attributes, value }, choices.map(([choice, label]) => el("option", { value: choice }, label)));
}

/** A row of buttons of which one is pressed. `choices` are [value, label] pairs. */
export function tabs(label, choices, current, onChoose) {
  const buttons = choices.map(([value, text]) => el("button", { type: "button", onclick: () => (mark(value), onChoose(value)) }, text));
  const mark = (chosen) => choices.forEach(([value], index) => set(buttons[index], "aria-pressed", value === chosen));
  mark(current);
  return Object.assign(el(".tabs", { role: "group", "aria-label": label }, buttons), { mark });
}

export function table(headings, rows) {
  const head = el("tr", {}, headings.map((text) => (text ? el("th", { scope: "col" }, text) : el("td"))));
  return el("table.data-table", {}, el("thead", {}, head), el("tbody", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))));
}

export function emptyState(symbol, title, advice, ...actions) {
  return el(".state", {}, icon(symbol), el("p.heading", {}, title), el("p", {}, advice), el(".row", {}, actions));
}

const latestLoad = new WeakMap();

/** Fills `target` with what `load` gives, showing a wait or a failure meanwhile. The newest call wins. */
export async function loadInto(target, load) {
  const turn = {};
  latestLoad.set(target, turn);
  if (!target.firstElementChild) put(target, el("p.state.loading", { role: "status" }, gettext("Loading…")));
  let content;
  try {
    content = await load();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const retry = button(gettext("Try again"), () => loadInto(target, load));
    content = el(".state.bad", { role: "alert" }, icon("error"), el("p.heading", {}, error.message), retry);
  }
  if (latestLoad.get(target) === turn) put(target, content);
}

/** Runs `run` once calls have paused for `ms`. */
export function debounced(run, ms) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, ms);
  };
}
