// The ready view for a gate: the approved requests whose dates include today.

import { button } from "../../../lib/console/components.js";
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
  return period && approvedForToday(period).every(inForce) ? period : null;
}

export function todayView(form) {
  const period = form.hasSteps && periodOf(form.fields);
  if (!period) return null;
  // A second tap leaves it on, as on a tab.
  const show = button(gettext("Approved for today"), () => go({ filters: approvedForToday(period), bin: null }, { replace: Boolean(periodInView(form)) }), { symbol: "today" });
  const link = () => location.origin + address(ANSWERS, { ...params(), answer: null });
  const copy = button(gettext("Copy the link"), () => copyText(link()), { symbol: "link" });
  const hint = el("p.hint", {}, gettext("Keep this link or bookmark the page. It always shows the day on which it is opened."));
  follow(params, () => {
    const isOn = Boolean(periodInView(form));
    set(show, "aria-pressed", isOn);
    copy.hidden = hint.hidden = !isOn;
  });
  return el(".row.today.no-print", {}, show, copy, hint);
}
