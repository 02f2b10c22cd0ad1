// Passing a waiting request to another member of staff.

import { pickPerson } from "../../../form/people.js";
import { ApiError, request } from "../../../lib/api.js";
import { confirm } from "../../../lib/dialog.js";
import { gettext } from "../../../lib/i18n.js";
import { isMyLastChange } from "./history.js";

/** An action, as those of actions.js. */
export async function reassign([{ answerId, revision, review, schId }]) {
  const query = { schId };
  const whenNone = gettext("No member of staff has this name. Try fewer characters.");
  const person = await pickPerson(gettext("Pass it to a colleague"), { query: { ...query, staff: true }, whenNone });
  const question = () => ({
    title: gettext("Pass it to %(name)s?", person),
    message: gettext("Only they will decide the step “%(step)s”, and they will be able to open this request.", { step: review.stepName }),
    action: gettext("Reassign"),
  });
  if (!person || !(await confirm(question()))) return undefined;
  try {
    await request("POST", "answer/reassign", { body: { answerId, revision, userId: person.userId }, query, repeatable: true });
    return [{ ok: true }];
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const ok = await isMyLastChange(answerId, { decision: "reassign", assigneeId: person.userId });
    return [{ ok, reason: error.reason, msg: error.errors[0]?.msg ?? error.message }];
  }
}
