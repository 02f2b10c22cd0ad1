// The report and the pivot start without rejected answers, which hold no seat and do not count as answered.

import { icon } from "../lib/console/components.js";
import { context } from "../lib/console/context.js";
import { el } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { NO_STEPS, STATE } from "./requests.js";
import { STATES, STATUSES } from "./status.js";
import { urlSelect } from "./url_select.js";
import { ANY_STATUS, criteria, linkTo, params } from "./url_state.js";

export const REJECTED = "rejected";
const allBut = (field, choices) => ({ field, op: "in", values: choices.map(([value]) => value).filter((value) => ![REJECTED, NO_STEPS].includes(value)) });
export const NOT_REJECTED = allBut("$status", STATUSES);

function wording(count = 0) {
  if (context.rejectedIsReturned) {
    return {
      allBut: gettext("All but returned"),
      leftOut: ngettext("%(count)s returned answer is left out.", "%(count)s returned answers are left out.", count),
      counted: ngettext("%(count)s returned answer is counted.", "%(count)s returned answers are counted.", count),
      countThem: gettext("Count returned answers too"),
      leaveOut: gettext("Leave returned answers out"),
    };
  }
  return {
    allBut: gettext("All but rejected"),
    leftOut: ngettext("%(count)s rejected answer is left out.", "%(count)s rejected answers are left out.", count),
    counted: ngettext("%(count)s rejected answer is counted.", "%(count)s rejected answers are counted.", count),
    countThem: gettext("Count rejected answers too"),
    leaveOut: gettext("Leave rejected answers out"),
  };
}

export function reportQuery() {
  const isAskedFor = params().status || criteria().filters.some(({ field }) => ["$status", STATE].includes(field));
  return { ...criteria(), withoutRejected: !isAskedFor };
}

/** With steps, the filter bar has the states. */
export const statusSelect = ({ hasSteps }) =>
  urlSelect("status", gettext("Status"), [["", wording().allBut], [ANY_STATUS, gettext("Any status")], ...(hasSteps ? [] : STATUSES)]);

/** The filters that make the table show the answers that this report counted. */
export function asCounted({ rejectedLeftOut, byReviewState }) {
  const areAllRequests = byReviewState.some(({ value, count }) => value === NO_STEPS && !count);
  return rejectedLeftOut ? [areAllRequests ? allBut(STATE, STATES) : NOT_REJECTED] : [];
}

export function rejectedNotice({ rejectedLeftOut, byStatus }) {
  const notice = (text, action, status) => el(".notice.info", {}, icon("info"), el("p", {}, text, " ", linkTo({ status }, { class: "link no-print" }, action)));
  if (rejectedLeftOut) {
    return notice(wording(rejectedLeftOut).leftOut, wording().countThem, ANY_STATUS);
  }
  const { count } = byStatus.find(({ value }) => value === REJECTED);
  if (!count || params().status !== ANY_STATUS) return null;
  return notice(wording(count).counted, wording().leaveOut, null);
}
