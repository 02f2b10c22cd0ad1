// The chart that suits a pivot. Nothing here touches the page.

import { gettext } from "../../lib/i18n.js";
import { DAY } from "../usual/pivots.js";
import { GAP, MARKED } from "./view.js";

export const MOST_BARS = 30;
export const MOST_SERIES = 10;

/** { kind: "bars" | "columns" | "lines", stacked, labels, series: [{ label, numbers, tone }], isSplit, isPart }. `name` is that of the measure. */
export function chartOf(view, query, name) {
  if (view.days) {
    const counted = (tone, label) => ({ tone, label, numbers: view.days.map((day) => day[tone].length) });
    const series = [counted(GAP, gettext("Not sent")), ...(view.threshold === null ? [] : [counted(MARKED, `≥ ${view.threshold}`)])];
    return { kind: "columns", stacked: false, labels: view.days.map(({ day }) => day), series, isSplit: true, isPart: false };
  }
  const [rows, columns] = [view.rowOrder.map((index) => ({ ...view.rows[index], index })), view.columnOrder.map((index) => ({ ...view.columns[index], index }))];
  const isTurned = query.columns === DAY;
  const isByDay = isTurned || query.rows === DAY;
  const [along, across] = isTurned ? [columns, rows] : [rows, columns];
  // Time runs from left to right, however the table is sorted.
  const points = isByDay ? along.sort((one, other) => one.index - other.index) : along.slice(0, MOST_BARS);
  const used = across.filter(({ count }) => count);
  const numbersOf = (line) => points.map(({ index }) => (isTurned ? view.cells[line.index][index] : view.cells[index][line.index]));
  const isSplit = used.length > 0 && used.length <= MOST_SERIES;
  const series = isSplit ? used.map((line) => ({ label: line.label, numbers: numbersOf(line) })) : [{ label: name, numbers: points.map(({ total }) => total) }];
  // Only counts and sums add up.
  const stacked = ["count", "sum"].includes(query.measure.op);
  const overTime = stacked ? "columns" : "lines";
  return { kind: isByDay ? overTime : "bars", stacked, labels: points.map(({ label }) => label), series, isSplit, isPart: points.length < along.length };
}
