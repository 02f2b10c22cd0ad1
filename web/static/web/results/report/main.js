// /admin/stats: the whole form at a glance. Every number comes counted from the server.

import { button, icon, loadInto } from "../../lib/console/components.js";
import { admin, context, mayOn, pageActions } from "../../lib/console/context.js";
import { formatList, formatNumber, formatShare } from "../../lib/console/format.js";
import { el, put, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { card, figure } from "../charts.js";
import { noAnswers } from "../empty_states.js";
import { filterBar, unlessRefused } from "../filters/bar.js";
import { filterFields } from "../filters/fields.js";
import { showResults } from "../layout.js";
import { NO_STEPS, STATE } from "../requests.js";
import { showScopes } from "../scope.js";
import { statusLabel, statusTone } from "../status.js";
import { follow, isFiltered, params } from "../url_state.js";
import { pivotFieldsOf, usualLinks } from "../usual/links.js";
import { bars } from "./bars.js";
import { daysCard } from "./days.js";
import { leadingTo, leadingToBucket } from "./drill_down.js";
import { fieldCard } from "./fields.js";
import { quizCards } from "./quiz.js";
import { rankingCards } from "./ranking.js";
import { REJECTED, asCounted, rejectedNotice, reportQuery, statusSelect } from "../rejected.js";

const query = () => ({ ...reportQuery(), rankBy: params().rankBy });

function figures(form, { total, byStatus, byReviewState, rejectedLeftOut }) {
  const all = figure({ label: isFiltered() || rejectedLeftOut ? gettext("Matching answers") : gettext("Answers in all"), value: formatNumber(total), tone: "main" }, leadingTo(form, {}, total));
  const part = ({ value, label, count }, link) => figure({ label, value: formatNumber(count), note: formatShare(count, total), tone: statusTone(value) }, link);
  const ofStatus = (bucket) => part({ ...bucket, label: statusLabel(bucket.value) }, leadingTo(form, { status: bucket.value }, bucket.count));
  // Only among the answers without steps can some be rejected.
  const ofState = (bucket) => part(bucket, leadingToBucket({ form: bucket.value === NO_STEPS ? form : { ...form, implied: [] }, key: STATE }, bucket));
  const isShown = ({ value, count }) => (value === REJECTED ? !rejectedLeftOut : value !== NO_STEPS || count > 0);
  return el(".figures", {}, all, form.hasSteps ? byReviewState.filter(isShown).map(ofState) : byStatus.filter(isShown).map(ofStatus));
}

/** One class alone, or one grade, would only repeat the total. */
function classCards(form, { total, byClass, byGrade }) {
  const chart = (title, key, buckets) => buckets.length > 1 && card(title, null, bars({ form, key, buckets }, total));
  return [chart(gettext("Answers by class"), "$subjectClass", byClass), chart(gettext("Answers by grade"), "$subjectGrade", byGrade)].filter(Boolean);
}

function uncounted(form, inQuiz) {
  const fields = form.fields.filter((field) => context.chartedTypes.includes(field.resultType ?? field.type) && !field.searchable && !field.sensitive && !inQuiz.some(({ key }) => key === field.key));
  if (!fields.length) return null;
  const labels = formatList(fields.slice(0, 8).map(({ label }) => label)) + (fields.length > 8 ? "…" : "");
  const advice = mayOn(form, "design")
    ? gettext("Make them searchable in the designer and publish again: old answers will be counted too.")
    : gettext("Ask the form's manager to make them searchable.");
  return el(".notice.no-print", {}, icon("info"), el("p", {}, gettext("These questions have no chart: %(labels)s.", { labels }), " ", advice));
}

showResults(async (form) => {
  const [fields, pivotFields] = await Promise.all([filterFields(form), pivotFieldsOf(form)]);
  const specs = new Map(form.fields.map((field) => [field.key, field]));
  const report = el(".stack");

  async function load() {
    let days;
    async function cards() {
      const counted = await admin.post("data/report", query());
      showScopes(form, counted.scopes);
      if (!counted.total) return rejectedNotice(counted) ?? noAnswers(form, counted.scopes);
      const shown = { ...form, implied: asCounted(counted) };
      days = daysCard(shown, counted.byDay);
      const { scores = [], questions = [] } = counted.quiz ?? {};
      const others = counted.fields.filter((field) => !scores.some(({ key }) => key === field.key));
      const fieldCards = others.map((field) => fieldCard({ ...field, form: shown, spec: specs.get(field.key) ?? {} }, counted.total));
      const charts = [...fieldCards, ...classCards(shown, counted)];
      return [counted.ranking && rankingCards(counted.ranking), rejectedNotice(counted), figures(shown, counted), counted.quiz && quizCards(shown, counted.quiz), days.element, charts.length > 0 && el(".charts", {}, charts), uncounted(form, [...scores, ...questions])];
    }
    set(report, "aria-busy", true);
    await loadInto(report, unlessRefused(cards));
    set(report, "aria-busy", null);
    days?.draw();
  }

  put(
    pageActions,
    button(gettext("Refresh"), load, { symbol: "refresh" }),
    button(gettext("Print"), () => window.print(), { symbol: "print" }),
    button(gettext("Export the report"), () => admin.download("POST", "data/export/stats", { body: query() }), { look: "primary", symbol: "download" }),
  );
  follow(query, load);
  return [usualLinks(form, pivotFields), el(".row", {}, statusSelect(form), filterBar(fields)), report];
});
