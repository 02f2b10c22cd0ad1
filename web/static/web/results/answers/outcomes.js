// What became of the answers that an action was tried on.

import { badge, table } from "../../lib/console/components.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";

export const whyFailed = ({ reason, msg }) =>
  reason === "stale_revision" ? gettext("This answer changed after you opened it, so nothing was done. Read it as it is now, then decide again.") : msg;

export const sayDone = (count) => toast(ngettext("Done for %(count)s answer.", "Done for %(count)s answers.", count));

/** Each answer succeeds or fails alone, so any failure gets the list of what became of each. */
export async function report(items, outcomes) {
  const failed = outcomes.filter(({ ok }) => !ok);
  if (!failed.length) return sayDone(items.length);
  const numbers = new Map(items.map((item) => [item.answerId, item.answerNo]));
  const row = (outcome) => [numbers.get(outcome.answerId), outcome.ok ? badge(gettext("Succeeded"), "good") : el("span.problem", {}, whyFailed(outcome))];
  const rows = [...failed, ...outcomes.filter(({ ok }) => ok)].map(row);
  return openDialog({
    title: gettext("%(done)s succeeded, %(failed)s failed", { done: outcomes.length - failed.length, failed: failed.length }),
    body: el("div", { tabindex: 0 }, table([gettext("Answer number"), gettext("Result")], rows)),
    actions: [{ label: gettext("Close"), kind: "primary" }],
  }).closed;
}
