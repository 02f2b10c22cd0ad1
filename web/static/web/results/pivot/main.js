// /admin/stats/pivot: one thing counted against another. Every number comes from the server.

import { button, emptyState, icon, loadInto } from "../../lib/console/components.js";
import { admin, context, mayOn, pageActions } from "../../lib/console/context.js";
import { el, put, set } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { noAnswers } from "../empty_states.js";
import { filterBar, unlessRefused } from "../filters/bar.js";
import { filterFields } from "../filters/fields.js";
import { showResults } from "../layout.js";
import { NOT_REJECTED, reportQuery, statusSelect } from "../rejected.js";
import { savedViews } from "../saved_views.js";
import { showScopes } from "../scope.js";
import { ANSWERS, address, criteria, follow, go, params } from "../url_state.js";
import { pivotFieldsOf, usualLinks } from "../usual/links.js";
import { CLASS, DAY, GRADE, TARGET, TARGET_SUBJECT, usualPivots } from "../usual/pivots.js";
import { filtersBehind } from "./behind.js";
import { chartCard } from "./chart.js";
import { choices, chosen, labelIn, measureLabel } from "./choices.js";
import { dayLists } from "./day_lists.js";
import { markingTools, thresholdFor } from "./marking.js";
import { chartOf } from "./series.js";
import { pivotTable } from "./table.js";
import { coversEveryone, hasGaps, viewOf } from "./view.js";

/** Two such pivots with different filters could be subtracted, so the server takes none. */
const hidesGroups = (form) => form.anonymous && [params().rows, params().columns].some((key) => [CLASS, GRADE, TARGET, TARGET_SUBJECT].includes(key));

function pivotQuery(form) {
  if (hidesGroups(form)) return { formUuid: form.formUuid, filters: [], ...chosen() };
  const { withoutRejected, filters, ...query } = reportQuery();
  // Last, so that a refusal numbers the filters as the bar does.
  return { ...query, filters: withoutRejected ? [...filters, NOT_REJECTED] : filters, ...chosen() };
}

/** An address without rows gets the likeliest pivot, and one that can take no filters loses them. */
function completeAddress(form, pivotFields) {
  if (!params().rows) {
    const { filters = [], ...usual } = usualPivots(form, pivotFields)[0]?.parameters ?? { rows: pivotFields.dimensions.find(({ type, ready }) => type && ready)?.key ?? DAY };
    const own = criteria().filters;
    go({ ...usual, filters: [...own, ...filters.filter(({ field }) => !own.some((filter) => filter.field === field))] }, { replace: true });
  }
  if (hidesGroups(form) && (params().filters || params().status)) go({ filters: null, status: null }, { replace: true });
}

function smallGroupsNotice({ hidden }) {
  const why = gettext("To keep it anonymous, a group of fewer than 5 answers is left blank and out of the totals. So is the next smallest, where subtracting would show it. Filters could single someone out, so there are none here.");
  const count = hidden > 0 && ngettext("%(count)s answer is hidden.", "%(count)s answers are hidden.", hidden);
  return el(".notice", {}, icon("shield"), el("p", {}, count && [el("strong", {}, count), " "], why));
}

/** Only if the table would list exactly the answers that were counted. */
const mayOpen = (form, pivot) => mayOn(form, "read") && String(form.scopes) === String(pivot.scopes) && !hidesGroups(form);

showResults(async (form) => {
  const [fields, pivotFields] = await Promise.all([filterFields(form), pivotFieldsOf(form)]);
  const [title, result] = [el("h2.heading"), el(".stack")];
  const tools = markingTools(redraw);
  const exportButton = button(gettext("Export to Excel"), exportWorkbook, { look: "primary", symbol: "download", disabled: true });
  /** What is on show: { query, pivot }, and the table and chart drawn from it. */
  let counted, table, chart, latest;

  function exportWorkbook() {
    const { query } = counted;
    return admin.download("POST", "data/export/pivot", { body: { ...query, markFrom: thresholdFor(form, query.measure) } });
  }

  function content() {
    const { query, pivot } = counted;
    const [gaps, threshold, { sort, only }] = [hasGaps(form, query, criteria()), thresholdFor(form, query.measure), params()];
    const wanted = { rows: query.rows, gaps, threshold, onlyFlagged: Boolean(only) && (gaps || threshold !== null), sort, find: tools.find(pivot), today: context.today };
    const view = viewOf(pivot, { ...wanted, isOfEveryone: coversEveryone(pivot, criteria()) });
    const isOpen = mayOpen(form, pivot);
    function addressOf(row, column) {
      const filters = isOpen && filtersBehind(query, fields, row, column);
      return filters && address(ANSWERS, { form: form.formUuid, status: query.status, filters });
    }
    const measured = measureLabel(pivotFields, query.measure);
    const onSort = (next) => go({ sort: next }, { replace: true });
    tools.show(pivot, query, wanted);
    table = pivotTable(view, query, { title: title.textContent, rowsLabel: labelIn(pivotFields.dimensions, query.rows), measureLabel: measured, addressOf, sort, onSort });
    chart = chartCard(title.textContent, chartOf(view, query, measured));
    const hints = [query.measure.op === "mean" && gettext("In brackets: how many answers each mean is made of."), isOpen && gettext("Tap a number to see its answers.")].filter(Boolean);
    return [hidesGroups(form) && smallGroupsNotice(pivot), table.element, hints.length > 0 && el("p.hint", {}, hints.join(" ")), gaps && dayLists(view), pivot.count > 0 && chart.element];
  }

  function redraw() {
    if (!counted) return;
    const [{ scrollLeft }, { sort }] = [result.querySelector(".pivot-box"), document.activeElement.dataset];
    put(result, content());
    result.querySelector(".pivot-box").scrollLeft = scrollLeft;
    [...result.querySelectorAll("[data-sort]")].find(({ dataset }) => dataset.sort === sort)?.focus({ preventScroll: true });
    chart.draw();
  }

  async function count() {
    const query = (latest = pivotQuery(form));
    const sides = [query.rows, query.columns].filter(Boolean).map((key) => labelIn(pivotFields.dimensions, key));
    put(title, `${sides.join(" × ")} · ${measureLabel(pivotFields, query.measure)}`);
    let pivot;
    try {
      pivot = await admin.post("data/pivot", query);
    } catch (error) {
      const problem = error.errors?.find(({ field }) => /^(rows|columns|measure)/.test(field));
      if (!problem) throw error;
      return emptyState("pivot_table_chart", gettext("This pivot cannot be shown"), problem.msg);
    }
    if (query !== latest) return null;
    showScopes(form, pivot.scopes);
    // With gaps, a week without any answer is itself the result.
    if (!pivot.rows.some((row) => row.count !== null) && !pivot.hidden && !(hasGaps(form, query, criteria()) && pivot.rows.length)) return noAnswers(form, pivot.scopes);
    counted = { query, pivot };
    const shown = content();
    // Also after "Try again", which does not come through `load`.
    requestAnimationFrame(() => {
      chart.draw();
      if (query.columns === DAY) result.querySelector(".pivot-box")?.scrollTo({ left: Number.MAX_SAFE_INTEGER });
    });
    exportButton.disabled = false;
    return shown;
  }

  async function load() {
    [counted, latest, exportButton.disabled] = [null, null, true];
    set(result, "aria-busy", true);
    const loading = loadInto(result, unlessRefused(count));
    const turn = latest;
    await loading;
    if (turn !== latest) return;
    set(result, "aria-busy", null);
    if (!counted) tools.element.hidden = true;
  }

  const filtering = el(".chips", {}, statusSelect(form), filterBar(fields));
  const views = savedViews(form, "pivot", { current: params, apply: go });
  // On a phone the choices would push the table off the screen.
  const summary = el("summary", {}, title, el("span.link.no-print", {}, pgettext("pivot", "Change")));
  const setup = el("details.pivot-setup", { open: matchMedia("(min-width: 641px)").matches }, summary, choices(pivotFields));
  follow(params, () => completeAddress(form, pivotFields));
  follow(() => hidesGroups(form), () => (filtering.hidden = hidesGroups(form)));
  follow(() => pivotQuery(form), load);
  follow(() => [params().sort, params().mark, params().only], redraw);
  window.addEventListener("beforeprint", () => counted && table.showAll());
  put(pageActions, button(gettext("Refresh"), load, { symbol: "refresh" }), button(gettext("Print"), () => window.print(), { symbol: "print" }), exportButton);
  return [usualLinks(form, pivotFields), setup, el(".row", {}, filtering, views), tools.element, result];
});
