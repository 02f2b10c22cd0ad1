// The controls above the table.

import { button, tabs } from "../../../lib/console/components.js";
import { admin, mayOn } from "../../../lib/console/context.js";
import { formatNumber } from "../../../lib/console/format.js";
import { el, put } from "../../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../../lib/i18n.js";
import { NO_STEPS, STATE, stateIn, withState } from "../../requests.js";
import { isPerSchool } from "../../schools.js";
import { STATES, STATUSES } from "../../status.js";
import { criteria, filtersInForce, follow, go, params } from "../../url_state.js";
import { changeStatus, moveToBin, restore, returnToSchool } from "../actions.js";
import { report } from "../outcomes.js";

const BIN = "bin";

const BY_STATUS = {
  choices: STATUSES,
  current: () => params().status ?? "",
  changes: (status) => ({ status }),
  query: () => ({ status: null }),
  buckets: (found) => found.byStatus,
};
const BY_STATE = {
  choices: STATES,
  current: () => stateIn(filtersInForce()),
  changes: (state) => ({ filters: withState(filtersInForce(), state) }),
  query: () => ({ filters: withState(filtersInForce(), ""), field: STATE }),
  buckets: (found) => found.byField,
};

/** A tab for each status, or with steps each state, with how many answers have it; and one for the bin for those who can restore. */
export function statusTabs(form) {
  const by = form.hasSteps ? BY_STATE : BY_STATUS;
  const choices = [["", gettext("All")], ...by.choices];
  const counts = new Map(choices.map(([value]) => [value, el("span.count")]));
  const counted = choices.map(([value, label]) => [value, [label, counts.get(value)]]);
  const choose = (value) => go(value === BIN ? { ...by.changes(""), bin: 1 } : { ...by.changes(value), bin: null });
  const element = tabs(gettext("Status"), mayOn(form, "handle") ? [...counted, [BIN, el("span.bin-tab", {}, gettext("Bin"))]] : counted, "", choose);
  let latest;

  /** Few forms have answers both with steps and without. */
  function offerNoSteps(count) {
    if (counts.has(NO_STEPS)) counts.get(NO_STEPS).parentElement.hidden = !count && by.current() !== NO_STEPS;
  }

  async function recount() {
    // The table tells of a failure; the tabs only go without their numbers.
    const asked = (latest = admin.post("data/stats", { ...criteria(), ...by.query(), fresh: true, listed: true }).catch(() => null));
    const found = await asked;
    if (asked !== latest) return;
    const numbers = new Map(found ? [["", found.total], ...by.buckets(found).map(({ value, count }) => [value, count])] : []);
    for (const [value, box] of counts) put(box, found && formatNumber(numbers.get(value) ?? 0));
    offerNoSteps(numbers.get(NO_STEPS));
  }

  follow(params, () => element.mark(params().bin ? BIN : by.current()));
  follow(() => params().filters, recount);
  offerNoSteps(0);
  element.classList.add("statuses");
  return { element, recount };
}

/** What can be done with the ticked answers. `onChanged` follows each change. */
export function selectionBar(form, { print, onChanged }) {
  const element = el(".row.selection", { role: "group", "aria-label": gettext("Selected answers"), hidden: true });

  function show(items) {
    async function act(run, some) {
      const outcomes = await run(some);
      if (!outcomes) return;
      await report(some, outcomes);
      await onChanged();
    }
    const action = (label, symbol, run, { look, some = items } = {}) => some.length > 0 && button(label, () => act(run, some), { symbol, look });
    // A request's status follows from its decisions.
    const plain = items.filter((item) => !item.review);
    const returnable = isPerSchool(form) ? plain.filter(({ status }) => status !== "rejected") : [];
    const setStatus = plain.length < items.length ? gettext("Set the status of those without steps") : gettext("Set the status");
    const actions = params().bin
      ? action(gettext("Restore"), "restore_from_trash", restore)
      : [action(setStatus, "task_alt", (some) => changeStatus(form, some), { some: plain }), action(pgettext("decision", "Return"), "undo", returnToSchool, { some: returnable }), action(gettext("Delete"), "delete", moveToBin, { look: "danger" })];
    const printing = !params().bin && button(gettext("Print"), () => print({ answerIds: items.map(({ answerId }) => answerId) }), { symbol: "print" });
    element.hidden = !items.length;
    put(element, el("strong", { role: "status" }, ngettext("%(count)s selected", "%(count)s selected", items.length)), printing, mayOn(form, "handle") && actions);
  }
  return { element, show };
}
