// One card for each field that is counted.

import { formatNumber } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { card, percentOf, plain } from "../charts.js";
import { bars } from "./bars.js";
import { cascade, matrix } from "./cascade_and_matrix.js";
import { leadingTo } from "./drill_down.js";

export function histogram({ form, key, bins, unlinked }) {
  const tallest = Math.max(...bins.map(({ count }) => count));
  function column({ from, to, count }) {
    // The zero-width space lets a narrow column break the range in two.
    const range = from === to ? formatNumber(from) : `${formatNumber(from)}\u200b~${formatNumber(to)}`;
    const wrap = unlinked ? plain : leadingTo(form, { filter: { field: key, op: "range", from, to } }, count);
    const filled = el("span.bin-bar", {}, el("span", {}, formatNumber(count)));
    filled.style.setProperty("--part", percentOf(count, tallest));
    const caption = el("span.bin-range", { "aria-hidden": true }, range);
    return el("li", {}, wrap({ class: "bin", title: range }, el("span.fc-unseen", {}, `${range}: `), el("span.bin-stack", {}, filled), caption));
  }
  return el("ul.histogram", {}, bins.map(column));
}

export function summary({ count, min, mean, median, max }, unit) {
  const measured = (number, decimals) => [formatNumber(number, decimals), unit && el("span.hint", {}, ` ${unit}`)];
  const meanDecimals = Math.abs(mean) < 1 ? 4 : 2;
  const entries = [[gettext("Lowest"), measured(min)], [gettext("Mean"), measured(mean, meanDecimals)], [gettext("Median"), measured(median)], [gettext("Highest"), measured(max)], [gettext("Answered"), formatNumber(count)]];
  return el("dl.summary", {}, entries.map(([term, value]) => el("div", {}, el("dt.hint", {}, term), el("dd", {}, value))));
}

const ranking = (field, total) => [el("p.hint", {}, gettext("How often each was put first.")), bars(field, total)];

const BY_CHART = { bars, histogram };
const BY_TYPE = { cascade, matrix, ranking };

const saying = (title, text) => card(title, null, el("p.hint", {}, text));
export const stillIndexing = (title) => saying(title, gettext("Older answers are still being indexed. Refresh in a moment."));

/** A field of the API's report, with its `form`, and its `spec` from the form's schema. */
export function fieldCard(field, total) {
  if (!field.ready) return stillIndexing(field.label);
  if (![...field.buckets, ...field.bins].some(({ count }) => count)) return saying(field.label, gettext("Nobody has answered this question."));
  const chart = BY_TYPE[field.spec.type] ?? BY_CHART[field.chart];
  return card(field.label, null, field.summary && summary(field.summary, field.spec.unit), chart(field, total));
}
