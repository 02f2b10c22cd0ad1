// The controls above the table.

import { button, tabs } from "../../../lib/console/components.js";
import { admin, mayOn } from "../../../lib/console/context.js";
import { formatNumber } from "../../../lib/console/format.js";
import { el, put } from "../../../lib/dom.js";
import { gettext, ngettext } from "../../../lib/i18n.js";
import { STATUSES } from "../../status.js";
import { criteria, follow, go, params } from "../../url_state.js";
import { changeStatus, moveToBin, restore } from "../actions.js";
import { report } from "../outcomes.js";

const BIN = "bin";

/** A tab for each status with how many answers have it, and one for the bin for those who can restore. */
export function statusTabs(form) {
  const choices = [["", gettext("All")], ...STATUSES];
  const counts = new Map(choices.map(([value]) => [value, el("span.count")]));
  const counted = choices.map(([value, label]) => [value, [label, counts.get(value)]]);
  const choose = (value) => go(value === BIN ? { status: null, bin: 1 } : { status: value, bin: null });
  const element = tabs(gettext("Status"), mayOn(form, "handle") ? [...counted, [BIN, el("span.bin-tab", {}, gettext("Bin"))]] : counted, "", choose);
  let latest;

  async function recount() {
    // The table tells of a failure; the tabs only go without their numbers.
    const asked = (latest = admin.post("data/stats", { ...criteria(), status: null, fresh: true, listed: true }).catch(() => null));
    const found = await asked;
    if (asked !== latest) return;
    const numbers = new Map(found ? [["", found.total], ...found.byStatus.map(({ value, count }) => [value, count])] : []);
    for (const [value, box] of counts) put(box, found && formatNumber(numbers.get(value) ?? 0));
  }

  follow(params, () => element.mark(params().bin ? BIN : (params().status ?? "")));
  follow(() => params().filters, recount);
  element.classList.add("statuses");
  return { element, recount };
}

/** What can be done with the ticked answers. `onChanged` follows each action. */
export function selectionBar(form, onChanged) {
  const element = el(".row.selection", { role: "group", "aria-label": gettext("Selected answers"), hidden: true });

  function show(items) {
    async function act(run) {
      const outcomes = await run(items);
      if (!outcomes) return;
      await report(items, outcomes);
      await onChanged();
    }
    const action = (label, symbol, run, look) => button(label, () => act(run), { symbol, look });
    const actions = params().bin
      ? action(gettext("Restore"), "restore_from_trash", restore)
      : [action(gettext("Set the status"), "task_alt", (some) => changeStatus(form, some)), action(gettext("Delete"), "delete", moveToBin, "danger")];
    element.hidden = !items.length;
    put(element, el("strong", { role: "status" }, ngettext("%(count)s selected", "%(count)s selected", items.length)), actions);
  }
  return { element, show };
}
