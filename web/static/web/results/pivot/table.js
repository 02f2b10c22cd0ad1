// The pivot as a table. It draws a part at a time, as a whole school's month is 90,000 cells.

import { button } from "../../lib/console/components.js";
import { formatNumber } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { DAY } from "../usual/pivots.js";
import { BY_TOTAL, GAP } from "./view.js";

const ROWS_AT_ONCE = 60;
const COLUMNS_AT_ONCE = 62;

export const weekdayOf = (day) => new Date(day).toLocaleDateString(document.documentElement.lang, { weekday: "short", timeZone: "UTC" });

function heading(key, line, isLong) {
  const [label, detail] = key === DAY ? [line.label.slice(isLong ? 0 : 5), weekdayOf(line.value)] : [line.label, line.detail];
  return [el("span", {}, label), detail && el("small", {}, detail)];
}

/**
 * Gives { element, showAll }. `addressOf(row, column)` leads to the answers of a cell or a total, or is null.
 * `onSort(sort)` is asked for another order than `sort`.
 */
export function pivotTable(view, query, { title, rowsLabel, measureLabel, addressOf, sort, onSort }) {
  const { rows, columns, rowOrder, columnOrder } = view;
  const isMean = query.measure.op === "mean";
  const days = query.rows === DAY ? rows : columns;
  const spansAYear = new Date(days.at(-1)?.value) - new Date(days[0]?.value) > 300 * 86400000;
  const [head, body, foot] = [el("thead"), el("tbody"), el("tfoot")];
  const status = el("span.hint", { role: "status" });
  const moreRows = button(gettext("Show more"), () => extend(ROWS_AT_ONCE), { look: "small" });
  const moreColumns = button(gettext("Show more columns"), () => draw(shown.length + COLUMNS_AT_ONCE), { look: "small" });
  // `formatNumber` would make a formatter for each cell, which takes longer than the cell.
  const { format } = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: isMean ? 2 : 6 });
  let shown;

  function cell(number, count, flag, row, column, look) {
    if (flag === GAP) return el("td.gap", {}, el("span", {}, gettext("Not sent")));
    if (number === null) return el("td.none", { class: look }, el("span", {}, count === null ? "" : "–"));
    const href = count > 0 && addressOf(row, column);
    const beside = isMean && el("small", { title: ngettext("%(count)s answer", "%(count)s answers", count) }, `(${format(count)})`);
    return el("td", { class: `${look ?? ""} ${flag ?? ""}` }, el(href ? "a" : "span", href ? { href } : {}, format(number), beside));
  }

  function sorting(key, content, look) {
    const order = { [`-${key}`]: "descending", [key]: "ascending" }[sort];
    const next = { descending: key, ascending: null }[order];
    const onclick = () => onSort(order ? next : `-${key}`);
    return el("th", { scope: "col", class: look, "aria-sort": order }, el("button", { type: "button", "data-sort": key, title: gettext("Sort by this"), onclick }, content));
  }

  function line(index) {
    const row = rows[index];
    const cells = shown.map((column) => cell(view.cells[index][column], view.counts[index][column], view.flag(index, column), row, columns[column]));
    const total = cell(row.total, row.count, columns.length ? null : view.flagOf(row.total), row, null, "total");
    return el("tr", {}, el("th", { scope: "row" }, el("div", {}, heading(query.rows, row, spansAYear))), cells, total);
  }

  function extend(count) {
    body.append(...rowOrder.slice(body.children.length, body.children.length + count).map(line));
    moreRows.hidden = body.children.length === rowOrder.length;
    const isNarrowed = rowOrder.length < rows.length || columnOrder.length < columns.length;
    const part = body.children.length < rows.length && gettext("%(shown)s of %(all)s rows.", { shown: formatNumber(body.children.length), all: formatNumber(isNarrowed && !moreRows.hidden ? rowOrder.length : rows.length) });
    put(status, part, " ", (part || isNarrowed || !moreColumns.hidden) && gettext("The totals cover the whole table."));
  }

  function draw(columnCount) {
    shown = columnOrder.slice(0, columnCount);
    moreColumns.hidden = shown.length === columnOrder.length;
    const all = ["count", "sum"].includes(query.measure.op) ? gettext("Total") : gettext("Overall");
    const headings = shown.map((index) => sorting(String(index), heading(query.columns, columns[index], spansAYear)));
    put(head, el("tr", {}, el("th", { scope: "col" }, el("div", {}, rowsLabel)), headings, sorting(BY_TOTAL, el("span", {}, columns.length ? all : measureLabel), "total")));
    const totals = shown.map((index) => cell(columns[index].total, columns[index].count, null, null, columns[index], "total"));
    put(foot, el("tr", {}, el("th", { scope: "row" }, el("div", {}, all)), totals, cell(view.total, view.count, null, null, null, "total")));
    const count = Math.max(ROWS_AT_ONCE, body.children.length);
    put(body);
    extend(count);
  }

  function onscroll({ target }) {
    if (!moreRows.hidden && target.scrollTop > target.scrollHeight - 2 * target.clientHeight) extend(ROWS_AT_ONCE);
  }

  function showAll() {
    draw(Infinity);
    extend(Infinity);
  }

  draw(COLUMNS_AT_ONCE);
  const box = el(".pivot-box", { tabindex: 0, role: "region", "aria-label": title, onscroll }, el("table.pivot", { class: view.days ? "with-gaps" : "totals-stay" }, head, body, foot));
  // A phone shows no scroll bar, and the cells in sight would seem not to add up.
  const more = el("p.hint.no-print", { hidden: true }, gettext("Scroll sideways for the other columns."));
  new ResizeObserver(() => (more.hidden = box.scrollWidth <= box.clientWidth)).observe(box);
  return { element: el(".stack.tight", {}, more, box, el(".row.no-print", {}, status, moreRows, moreColumns)), showAll };
}
