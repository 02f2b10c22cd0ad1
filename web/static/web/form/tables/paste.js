// Pasting a table's rows from a sheet. The table loads this when it is first needed, and the server reads the cells.

import { request } from "../../lib/api.js";
import { confirm, openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { renderValue } from "../answer.js";
import { RENDERERS } from "../renderers.js";
import { isEmpty, own } from "../values.js";

const TYPING_PAUSE_MS = 300;

const lineName = (line) => gettext("Pasted row %(number)s", { number: line });
const cellProblem = ({ cell, msg }) => (cell && !msg.includes(cell) ? gettext("“%(cell)s”: %(problem)s", { cell, problem: msg }) : msg);

function skippedLines(skipped) {
  const reasons = { title: gettext("above the table"), closing: gettext("a total or a note"), unread: gettext("only in columns that are not read") };
  const line = (each) => el("li", {}, gettext("%(row)s, %(reason)s: %(text)s", { row: lineName(each.line), reason: reasons[each.reason], text: each.text }));
  return skipped.length > 0 && el(".fc-paste-note", {}, el("strong", {}, gettext("Left out")), el("ul", {}, skipped.map(line)));
}

/**
 * A promise of { rows, replaces }, or of undefined. A row is { values, problems: [{ key, msg }] }.
 * `held` is how many rows the table has, and `most` how many it takes.
 */
function paste({ field, form, held, most, text = "" }) {
  const box = el("textarea.fc-input.fc-paste-box", { rows: 3, wrap: "off", autofocus: !text, "aria-label": gettext("Cells from your sheet"), oninput }, text);
  const [trouble, preview] = [el("p.fc-error", { role: "alert" }), el("div", { "aria-live": "polite" })];
  let reading;
  let timer;
  /** What is on the screen: the server's reply, and the lines that the person has unticked. */
  let shown = null;
  let unwanted = new Set();

  function oninput() {
    shown = reading = null;
    unwanted = new Set();
    clearTimeout(timer);
    timer = setTimeout(read, TYPING_PAUSE_MS);
  }

  async function read(columns) {
    const turn = (reading = {});
    shown = null;
    clearTimeout(timer);
    put(trouble);
    put(preview, el("p.fc-muted", {}, gettext("Reading…")));
    try {
      const reply = await request("POST", "answer/paste", { body: { ...form, key: field.key, text: box.value, columns }, repeatable: true });
      if (turn === reading) draw((shown = reply));
    } catch (error) {
      if (turn !== reading) return;
      put(preview);
      put(trouble, error.errors && error.errors.length ? error.errors[0].msg : error.message);
    }
  }

  function heading(column, columns) {
    function onchange({ target }) {
      const keys = Array.from({ length: columns[columns.length - 1].index + 1 }, () => null);
      for (const { index, key } of columns) keys[index] = key === target.value ? null : key;
      keys[column.index] = target.value || null;
      read(keys);
    }
    const name = column.heading || gettext("Column %(number)s", { number: column.index + 1 });
    const choices = [{ key: "", label: gettext("Do not read") }, ...field.columns];
    const option = ({ key, label }) => el("option", { value: key, selected: key === (column.key || "") }, label);
    return el("th", { scope: "col" }, el("label", {}, el("span.fc-muted", {}, name), el("select.fc-input", { onchange }, choices.map(option))));
  }

  function rowLine({ line, values, problems }, columns) {
    const onchange = ({ target }) => (target.checked ? unwanted.delete(line) : unwanted.add(line));
    function cell({ key }) {
      const problem = problems.find((each) => each.key === key);
      if (problem) return el("td.fc-paste-bad", {}, problem.cell || "?");
      const value = key && own(values, key);
      return el("td", {}, key && !isEmpty(value) && renderValue(field.columns.find((each) => each.key === key), value, {}));
    }
    const tick = el("input", { type: "checkbox", checked: !unwanted.has(line), "aria-label": lineName(line), onchange });
    return el("tr", {}, el("th", { scope: "row" }, el("label", {}, tick, line)), columns.map(cell));
  }

  function draw({ hasHeader, columns, rows, skipped }) {
    const labelOf = (key) => field.columns.find((each) => each.key === key).label;
    const isRead = (key) => columns.some((each) => each.key === key);
    const problemLine = (line, each) => el("li", {}, gettext("%(row)s, %(reason)s: %(text)s", { row: lineName(line), reason: labelOf(each.key), text: cellProblem(each) }));
    const problems = [].concat(...rows.map(({ line, problems: own }) => own.filter(({ key }) => isRead(key)).map((each) => problemLine(line, each))));
    const unread = columns.filter(({ key }) => !key).map(({ heading: name, sample }) => name || sample);
    const absent = field.columns.filter(({ key }) => !isRead(key)).map(({ label }) => label);
    const names = (list) => ({ names: list.join(" · ") });
    put(
      preview,
      el("p", {}, el("strong", {}, ngettext("%(count)s row was read.", "%(count)s rows were read.", rows.length)), " ", !hasHeader && gettext("No headings were recognised, so check which column is which.")),
      unread.length > 0 && el("p.fc-paste-note", {}, gettext("Columns that are not read: %(names)s", names(unread))),
      absent.length > 0 && el("p.fc-paste-note", {}, gettext("Nothing was pasted for: %(names)s", names(absent))),
      problems.length > 0 && el(".fc-paste-note.fc-paste-bad", {}, el("strong", {}, gettext("Put these right in your sheet and paste again, or in the form afterwards")), el("ul", {}, problems)),
      skippedLines(skipped),
      el(".fc-paste-grid", { tabindex: 0 }, el("table", {}, el("tr", {}, el("td"), columns.map((column) => heading(column, columns))), rows.map((row) => rowLine(row, columns)))),
    );
  }

  function refuse(message) {
    put(trouble, message);
    trouble.scrollIntoView({ block: "center" });
    return false;
  }

  async function take(replaces) {
    // Nothing goes into the form that the person has not been shown.
    if (!shown) return read().then(() => false);
    const rows = shown.rows.filter(({ line }) => !unwanted.has(line));
    const room = replaces ? most : most - held;
    if (!rows.length) return refuse(gettext("There is no row to add."));
    if (rows.length > room) return refuse(gettext("The table has room for %(room)s more rows, and you chose %(count)s. Untick some, or replace its rows.", { room, count: rows.length }));
    const question = { title: gettext("Replace the rows"), message: gettext("The rows that the table has now will be removed."), action: gettext("Replace the rows"), danger: true };
    if (replaces && !(await confirm(question))) return false;
    return { replaces, rows: rows.map(({ values, problems }) => ({ values, problems: problems.map((each) => ({ key: each.key, msg: cellProblem(each) })) })) };
  }

  const advice = gettext("In Excel or WPS, copy the rows together with their headings. Then paste them here; on a phone, hold your finger on the box.");
  const actions = [
    held > 0 && { label: gettext("Replace the rows"), run: () => take(true) },
    { label: held ? gettext("Add after the rows") : gettext("Put into the table"), kind: "primary", run: () => take(false) },
  ];
  const dialog = openDialog({ title: gettext("Paste from a sheet"), wide: true, body: [el("p.fc-muted", {}, advice), box, trouble, preview], actions: actions.filter(Boolean) });
  if (text) read();
  return dialog.closed;
}

RENDERERS.table.paste = paste;
