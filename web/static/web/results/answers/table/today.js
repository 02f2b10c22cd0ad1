// The ready view for a gate: the approved requests whose dates include today.

import { button, emptyState } from "../../../lib/console/components.js";
import { deepEqual } from "../../../lib/console/equality.js";
import { el, set } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { copyText } from "../../clipboard.js";
import { approvedForToday, periodOf } from "../../requests.js";
import { ANSWERS, address, filtersInForce, follow, go, params } from "../../url_state.js";

/** The start and the end, if this view is on. Other filters may narrow it. */
export function periodInView(form) {
  const period = form.hasSteps && periodOf(form.fields);
  const inForce = (wanted) => filtersInForce().some((filter) => deepEqual(filter, wanted));
  return period && !params().bin && approvedForToday(period).every(inForce) ? period : null;
}

/** The view's own filters need no chips, which would push a phone's rows off the screen. */
export function isOfTodayView(form, filter) {
  const period = periodInView(form);
  return Boolean(period) && approvedForToday(period).some((own) => deepEqual(own, filter));
}

/** Null unless this view, and nothing else, has left the table empty. */
export function nobodyToday(form) {
  const isAlone = periodInView(form) && filtersInForce().every((filter) => isOfTodayView(form, filter));
  return isAlone ? emptyState("today", gettext("No approved request covers today")) : null;
}

/** `reload()` fetches the rows again. */
export function todayView(form, reload) {
  const period = form.hasSteps && periodOf(form.fields);
  if (!period) return null;
  // A second tap leaves it on, as on a tab.
  const show = button(gettext("Approved for today"), () => go({ filters: approvedForToday(period), bin: null }, { replace: Boolean(periodInView(form)) }), { symbol: "today", look: "no-print" });
  const link = () => location.origin + address(ANSWERS, { ...params(), answer: null });
  const copy = button(gettext("Copy the link"), () => copyText(link()), { symbol: "link", look: "no-print" });
  const meaning = gettext("Approved, and today is between “%(start)s” and “%(end)s”.", { start: period[0].label, end: period[1].label });
  const hint = el("p.hint", {}, meaning, " ", el("span.no-print", {}, gettext("Keep this link or bookmark the page. It always shows the day on which it is opened.")));
  // A phone keeps the page open overnight.
  document.addEventListener("visibilitychange", () => !document.hidden && periodInView(form) && reload());
  follow(params, () => {
    const isOn = Boolean(periodInView(form));
    set(show, "aria-pressed", isOn);
    copy.hidden = hint.hidden = !isOn;
  });
  return el(".row.today", {}, show, copy, hint);
}
