// Changing answers, one or many. Each action gives a promise of whether anything was tried.

import { ask } from "../../console/ask.js";
import { admin } from "../../console/context.js";
import { badge, checkbox, control, table } from "../../console/parts.js";
import { confirm, openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { STATUSES } from "../status.js";

const send = (items, change) => admin.post("data/batch", { answerIds: items.map((item) => item.answerId), ...change });

/** Each answer succeeds or fails alone, so any failure gets the list of what became of each. */
async function report(items, outcomes) {
  const failed = outcomes.filter(({ ok }) => !ok);
  if (!failed.length) return toast(ngettext("Done for %(count)s answer.", "Done for %(count)s answers.", items.length));
  const numbers = new Map(items.map((item) => [item.answerId, item.answerNo]));
  const row = ({ answerId, ok, msg }) => [numbers.get(answerId), ok ? badge(gettext("Succeeded"), "good") : el("span.problem", {}, msg)];
  const rows = [...failed, ...outcomes.filter(({ ok }) => ok)].map(row);
  return openDialog({
    title: gettext("%(done)s succeeded, %(failed)s failed", { done: outcomes.length - failed.length, failed: failed.length }),
    body: el("div", { tabindex: 0 }, table([gettext("Answer number"), gettext("Result")], rows)),
    actions: [{ label: gettext("Close"), kind: "primary" }],
  }).closed;
}

export async function changeStatus(form, items) {
  const shared = (name) => (items.every((item) => item[name] === items[0][name]) ? items[0][name] : "");
  const choices = STATUSES.map(([value, label]) => checkbox(label, { type: "radio", name: "status", value, checked: value === (shared("status") || "done") }));
  const statuses = el(".row.spaced", { role: "radiogroup", "aria-label": gettext("Status") }, choices);
  const remark = el("textarea.input", { rows: 3, value: shared("remark") });
  const hint = form.anonymous ? gettext("Only staff see it: this form is anonymous.") : gettext("The person who sent the answer sees it. It replaces any earlier remark.");
  const outcomes = await ask({
    title: ngettext("Set the status of %(count)s answer", "Set the status of %(count)s answers", items.length),
    intro: statuses,
    controls: { remark: control(gettext("Remark"), remark, hint) },
    action: gettext("Save"),
    submit: () => send(items, { action: "status", status: statuses.querySelector(":checked").value, remark: remark.value.trim() }),
  });
  if (outcomes) await report(items, outcomes);
  return Boolean(outcomes);
}

export async function moveToBin(items) {
  const agreed = await confirm({
    title: ngettext("Delete %(count)s answer?", "Delete %(count)s answers?", items.length),
    message: gettext("What is deleted leaves the report and the export. You can restore it from the bin."),
    action: gettext("Delete"),
    danger: true,
  });
  if (agreed) await report(items, await send(items, { action: "delete" }));
  return agreed;
}

export async function restore(items) {
  await report(items, await send(items, { action: "restore" }));
  return true;
}
