// Charts for the fields whose buckets are paths, such as "g1/c3" or "pace/good".

import { tabs } from "../../lib/console/components.js";
import { formatNumber, formatShare } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { bars } from "./bars.js";
import { leadingToBucket } from "./drill_down.js";

const MOST_COLUMNS = 12;

/** One level at a time: an answer counts at each level, so together they would add up to more than all. */
export function cascade(field, total) {
  const levelOf = ({ value }) => value.split("/").length;
  const levels = [...new Set(field.buckets.map(levelOf))].sort().map((level) => [level, gettext("Level %(level)s", { level })]);
  const chart = el(".stack");
  const show = (level) => put(chart, bars({ ...field, buckets: field.buckets.filter((bucket) => levelOf(bucket) === level) }, total));
  show(1);
  return [levels.length > 1 && el(".row.no-print", {}, tabs(field.label, levels, 1, show)), chart];
}

/** A grid that is darker where more chose. Rows and options that a version has removed follow as bars. */
export function matrix(field, total) {
  const { rows, options } = field.spec;
  if (options.length > MOST_COLUMNS) return bars(field, total);
  const rest = new Map(field.buckets.map((bucket) => [bucket.value, bucket]));

  function cell(row, option) {
    const value = `${row.value}/${option.value}`;
    const bucket = rest.get(value) ?? { value, count: 0 };
    rest.delete(value);
    const style = { backgroundColor: `rgb(91 132 238 / ${0.06 + (0.7 * bucket.count) / total})` };
    return el("td", {}, leadingToBucket(field, bucket)({ class: "heat", style, title: formatShare(bucket.count, total) }, formatNumber(bucket.count)));
  }

  const head = el("tr", {}, el("td"), options.map(({ label }) => el("th.hint", { scope: "col" }, label)));
  const body = rows.map((row) => el("tr", {}, el("th", { scope: "row" }, row.label), options.map((option) => cell(row, option))));
  const removed = [...rest.values()].filter(({ count }) => count);
  return [el("table.grid-chart", {}, el("thead", {}, head), el("tbody", {}, body)), removed.length > 0 && bars({ ...field, buckets: removed }, total)];
}
