import { el, put, set } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { defaultsOf, isEmpty, own, valuesOf } from "../values.js";

let loads = 0;

const rowTitle = (index) => gettext("Row %(number)s", { number: index + 1 });
const hint = ({ minItems }) => (minItems ? ngettext("At least %(count)s row.", "At least %(count)s rows.", minItems) : "");
const newRow = ({ columns }) => defaultsOf([{ fields: columns }]);
const isWhole = (field, cells) => Object.keys(cells).length === field.columns.length;

/** A script element, as older web views know no other way. A browser never fetches an address again that has failed. */
function loadPaste(script) {
  const src = `${script}?${loads++}`;
  return table.paste || new Promise((onload, onerror) => document.head.append(el("script", { type: "module", src, onload, onerror })));
}

/** Each row is a card of fields, since columns do not fit a phone. */
const table = {
  grouped: true,
  hint,
  /** The defaults of row 1 are an answer where one is required, or where they leave nothing to fill in. */
  initial(field) {
    const cells = newRow(field);
    return !isEmpty(cells) && (field.required || isWhole(field, cells)) ? [cells] : undefined;
  },
  show(field, value, context) {
    const line = (row, column) =>
      el("li", {}, el("span", {}, column.label), el("span", {}, context.show(column, own(row, column.key), context)));
    return el("div", {}, value.map((row) => el("ul.fc-pairs.fc-row", {}, field.columns.map((column) => line(row, column)))));
  },
  fit(field, value) {
    const keys = field.columns.map((column) => column.key);
    const kept = (row) => Object.assign({}, ...Object.keys(row).filter((key) => keys.includes(key)).map((key) => ({ [key]: row[key] })));
    return value.map(kept).filter((row) => !isEmpty(row));
  },
  control({ field, value, change, attributes, context, nest }) {
    const list = el("div");
    const add = el("button.fc-button.fc-add", { type: "button" }, gettext("Add a row"));
    const fromSheet = context.pasting && el("button.fc-button.fc-add", { type: "button", onclick: () => paste() }, gettext("Paste from a sheet"));
    const most = field.maxItems || 100;
    let rows = [];
    let isPasting = false;

    // A row that is left blank, or as it was offered, is no part of the value, and needs none of its required cells.
    const filledRows = () => rows.filter((row) => ![row.offered, "{}"].includes(JSON.stringify(valuesOf(row.boxes))));
    const changed = () => change(filledRows().map((row) => valuesOf(row.boxes)));

    function append(cells) {
      const boxes = field.columns.map((column) => nest(column, own(cells, column.key), { ...context, seatsLeft: {}, changed }));
      const title = el("span.fc-muted");
      const remove = el("button.fc-button.fc-plain.fc-remove", { type: "button", onclick: () => drop(row) }, "×");
      const element = el(".fc-row", { role: "group" }, el(".fc-row-head", {}, title, remove), boxes.map((box) => box.element));
      const row = { boxes, title, remove, element };
      rows.push(row);
      list.append(element);
      return row;
    }

    function drop(row) {
      rows = rows.filter((other) => other !== row);
      row.element.remove();
      renumber();
      add.focus();
      changed();
    }

    function renumber() {
      rows.forEach(({ title, remove, element }, index) => {
        put(title, rowTitle(index));
        set(element, "aria-label", rowTitle(index));
        set(remove, "aria-label", gettext("Remove %(name)s", { name: rowTitle(index) }));
      });
      add.hidden = rows.length >= most;
    }

    async function paste(text) {
      if (isPasting) return;
      isPasting = true;
      try {
        await loadPaste(context.pasting.script);
        const pasted = await table.paste({ field, form: context.pasting.form, held: filledRows().length, most, text });
        if (pasted) take(pasted);
      } catch (error) {
        if (table.paste) throw error;
        context.pasting.tell(gettext("Pasting could not be loaded. Check your connection, and try again."), "error");
      } finally {
        isPasting = false;
      }
    }

    function take(pasted) {
      // The draft may have been changed on another device meanwhile, which draws this table anew.
      if (!list.isConnected) return context.pasting.tell(gettext("The table was changed elsewhere, so nothing was added. Paste again."), "error");
      const kept = pasted.replaces ? [] : filledRows();
      for (const row of rows) if (!kept.includes(row)) row.element.remove();
      rows = kept;
      const added = pasted.rows.map(({ values }) => append(values));
      renumber();
      changed();
      pasted.rows.forEach(({ problems }, index) => problems.forEach(({ key, msg }) => added[index].boxes.find((box) => box.field.key === key).showError(msg)));
      (list.querySelector("[data-invalid]") || added[0].element).scrollIntoView({ block: "center" });
      return context.pasting.tell(ngettext("%(count)s row is now in the table.", "%(count)s rows are now in the table.", rows.length));
    }

    /** Several cells that are pasted into one input would run together. */
    function onpaste(event) {
      const text = fromSheet && event.clipboardData && event.target.matches("input") ? event.clipboardData.getData("text/plain") : "";
      if (!/[\t\n]/.test(text.trim())) return;
      event.preventDefault();
      paste(text);
    }

    function problem() {
      const filled = filledRows();
      const faulty = filled.filter((row) => row.boxes.filter((box) => !box.check()).length);
      if (faulty.length) return gettext("Please check the rows above.");
      return filled.length && filled.length < field.minItems ? hint(field) : "";
    }

    function showError(message, path) {
      const [, index, key] = path.match(/^\[(\d+)\]\.(\w+)/) || [];
      const row = filledRows()[index];
      const box = row && row.boxes.find((cell) => cell.field.key === key);
      if (box) box.showError(message);
      return Boolean(box);
    }

    add.addEventListener("click", () => {
      append(newRow(field)).boxes[0].focus();
      renumber();
      changed();
    });
    if (value) value.forEach(append);
    else if (!isWhole(field, newRow(field))) {
      const row = append(newRow(field));
      row.offered = JSON.stringify(valuesOf(row.boxes));
    }
    renumber();
    return { element: el("div", { ...attributes, role: "group", onpaste }, list, add, fromSheet), problem, showError };
  },
};

register({ table });
