// What happened to an answer, newest first.

import { badge, icon } from "../../../lib/console/components.js";
import { admin, context } from "../../../lib/console/context.js";
import { renderValue } from "../../../form/answer.js";
import { readable } from "../../../form/masks.js";
import { decisionText } from "../../../form/review.js";
import { fieldsOf, own } from "../../../form/values.js";
import { el } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { statusBadge } from "../../status.js";
import { timeOn } from "../table/columns.js";
import { rendering } from "../versions.js";

const arrow = () => [icon("arrow_forward"), el("span.fc-unseen", {}, gettext("changed to"))];

function edits({ before, after, changed }, answer, masked) {
  const side = (tag, field, values) => el(tag, {}, renderValue(field, own(values, field.key), rendering(answer)));
  function change(field) {
    const isHidden = masked.includes(field.key) && own(before, field.key) === own(after, field.key);
    const sides = isHidden ? el("span", {}, gettext("Changed (the values are masked)")) : [side("del", field, before), arrow(), side("ins", field, after)];
    return el(".row.change.fc-form", {}, el("span.hint", {}, field.label), sides);
  }
  return fieldsOf(readable(answer.groups, masked)).filter(({ key }) => changed.includes(key)).map(change);
}

/** Beside each value that differs from the school's row, the one that the form started with. */
export function changesFromRow(form, answer, revealed) {
  const changed = Object.keys(answer.prefilled);
  const lines = edits({ before: answer.prefilled, after: answer.values, changed }, answer, revealed ? [] : form.sensitiveKeys);
  return changed.length > 0 && el("section.stack.tight.from-row", {}, el("h3.heading", {}, gettext("Changed from what was prefilled")), lines);
}

const STATUS_CHANGED = "answer.status_changed";

/** Each such line has the remark as it then stood. It is shown only under the name of the person who wrote it. */
function statusChange({ before, after, remark }, earlier) {
  const earlierRemark = earlier.filter(({ action }) => action === STATUS_CHANGED).at(-1)?.remark ?? "";
  return [
    before !== after && el(".row", {}, statusBadge(before), arrow(), statusBadge(after)),
    remark !== earlierRemark && (remark ? el("p.remark", {}, remark) : el("p.hint", {}, gettext("The earlier remark was removed."))),
  ];
}

/** Whether an answer's history ends with such a line by me: my change arrived, and only its reply was lost. */
export async function isMyLastChange(answerId, line) {
  const last = (await admin.get("data/log", { answerId }).catch(() => [])).at(-1);
  // An anonymous answer's history names nobody.
  return [context.userId, null].includes(last?.operatorId) && Object.entries(line).every(([name, value]) => last[name] === value);
}

export function historyList(form, answer, lines, revealed) {
  function heading(line) {
    if (!answer.review || line.action !== STATUS_CHANGED) return [el("strong", {}, line.actionLabel), line.operatorName];
    // Without a decision, only a correction changes a request's status.
    if (!line.decision) return el("strong", {}, gettext("The steps started again"));
    const isWork = answer.review.steps[line.step]?.by === "assignee";
    const text = decisionText({ decision: line.decision, userName: line.operatorName, assigneeName: line.assigneeName, isWork });
    return [el("strong", {}, text), badge(line.stepName ?? gettext("After the approval"))];
  }
  const entry = (line, index) =>
    el(
      "li.stack.tight",
      {},
      el(".row", {}, heading(line), el("span.hint.push", {}, timeOn(form, line.time))),
      line.action === "answer.edited" && edits(line, answer, revealed ? [] : form.sensitiveKeys),
      line.action === STATUS_CHANGED && !answer.review && statusChange(line, lines.slice(0, index)),
      line.decision && line.remark && el("p.remark", {}, line.remark),
    );
  return el("section.stack", {}, el("h3.heading", {}, gettext("History")), el("ol.history", {}, lines.map(entry).reverse()));
}
