// Changing answers, one or many, each at the revision that this person saw.
// An action gives a promise of each answer's outcome, or of undefined when it was called off.

import { checkbox, control } from "../../lib/console/components.js";
import { admin } from "../../lib/console/context.js";
import { ask } from "../../lib/console/input_dialog.js";
import { confirm } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { STATUSES } from "../status.js";
import { isMyLastChange } from "./detail/history.js";

// What a change meets when it has been made already.
const REASONS_OF_A_REPEAT = ["stale_revision", "answer_not_found", "not_deleted"];

/** `line` is what the change writes to an answer's history. */
async function send(items, change, line) {
  const revisions = Object.fromEntries(items.map(({ answerId, revision }) => [answerId, revision]));
  const outcomes = await admin.post("data/batch", { answerIds: Object.keys(revisions), revisions, ...change });
  for (const outcome of outcomes.filter(({ reason }) => REASONS_OF_A_REPEAT.includes(reason))) {
    outcome.ok = await isMyLastChange(outcome.answerId, line);
  }
  return outcomes;
}

// A remark that was refused is offered again, once the person has read what changed.
const unsentRemarks = new Map();

export function changeStatus(form, items) {
  const shared = (name) => (items.every((item) => item[name] === items[0][name]) ? items[0][name] : "");
  const choices = STATUSES.map(([value, label]) => checkbox(label, { type: "radio", name: "status", value, checked: value === (shared("status") || "done") }));
  const statuses = el(".row.spaced", { role: "radiogroup", "aria-label": gettext("Status") }, choices);
  const selection = items.map((item) => item.answerId).join();
  const input = el("textarea.input", { rows: 3, value: unsentRemarks.get(selection) ?? shared("remark") });
  const hint = form.anonymous ? gettext("Only staff see it: this form is anonymous.") : gettext("The person who sent the answer sees it. It replaces any earlier remark.");

  async function submit() {
    const [status, remark] = [statuses.querySelector(":checked").value, input.value.trim()];
    const outcomes = await send(items, { action: "status", status, remark }, { action: "answer.status_changed", after: status, remark });
    if (outcomes.every(({ ok }) => ok)) unsentRemarks.delete(selection);
    else unsentRemarks.set(selection, remark);
    return outcomes;
  }

  return ask({
    title: ngettext("Set the status of %(count)s answer", "Set the status of %(count)s answers", items.length),
    intro: statuses,
    controls: { remark: control(gettext("Remark"), input, hint) },
    action: gettext("Save"),
    submit,
  });
}

export async function moveToBin(items) {
  const agreed = await confirm({
    title: ngettext("Delete %(count)s answer?", "Delete %(count)s answers?", items.length),
    message: gettext("What is deleted leaves the report and the export. You can restore it from the bin."),
    action: gettext("Delete"),
    danger: true,
  });
  return agreed ? send(items, { action: "delete" }, { action: "answer.deleted" }) : undefined;
}

export const restore = (items) => send(items, { action: "restore" }, { action: "answer.restored" });
