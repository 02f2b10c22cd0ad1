// What happened to an answer, newest first.

import { icon } from "../../../lib/console/components.js";
import { admin, context } from "../../../lib/console/context.js";
import { renderValue } from "../../../form/answer.js";
import { fieldsOf, isEmpty, own } from "../../../form/values.js";
import { el } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { statusBadge } from "../../status.js";
import { timeOn } from "../table/columns.js";
import { readable, rendering } from "../versions.js";

const arrow = () => [icon("arrow_forward"), el("span.fc-unseen", {}, gettext("changed to"))];
const encoded = (value) => (isEmpty(value) ? "" : JSON.stringify(value));

function edits({ before, after }, answer, masked) {
  const changed = fieldsOf(readable(answer.groups, masked)).filter(({ key }) => encoded(own(before, key)) !== encoded(own(after, key)));
  const side = (tag, field, values) => el(tag, {}, renderValue(field, own(values, field.key), rendering(answer)));
  return changed.map((field) => el(".row.change.fc-form", {}, el("span.hint", {}, field.label), side("del", field, before), arrow(), side("ins", field, after)));
}

const DETAILS = {
  "answer.edited": edits,
  "answer.status_changed": ({ before, after }) => el(".row", {}, statusBadge(before), arrow(), statusBadge(after)),
};

/** Whether an answer's history ends with such a line by me: my change arrived, and only its reply was lost. */
export async function isMyLastChange(answerId, line) {
  const last = (await admin.get("data/log", { answerId }).catch(() => [])).at(-1);
  // An anonymous answer's history names nobody.
  return [context.userId, null].includes(last?.operatorId) && Object.entries(line).every(([name, value]) => last[name] === value);
}

export function historyList(form, answer, lines, revealed) {
  const entry = (line) =>
    el(
      "li.stack.tight",
      {},
      el(".row", {}, el("strong", {}, line.actionLabel), line.operatorName, el("span.hint.push", {}, timeOn(form, line.time))),
      DETAILS[line.action]?.(line, answer, revealed ? [] : form.sensitiveKeys),
      line.remark && el("p.remark", {}, line.remark),
    );
  return el("section.stack", {}, el("h3.heading", {}, gettext("History")), el("ol.history", {}, lines.map(entry).reverse()));
}
