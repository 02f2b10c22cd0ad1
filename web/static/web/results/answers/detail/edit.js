// Editing an answer with the filling page's own renderer, in the version that it was given in.

import { admin } from "../../../lib/console/context.js";
import { renderForm } from "../../../form/form.js";
import { ApiError } from "../../../lib/api.js";
import { openDialog } from "../../../lib/dialog.js";
import { el, put } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { toast } from "../../../lib/toast.js";
import { rendering } from "../versions.js";
import { isMyLastChange } from "./history.js";

// A click beside the dialog closes it, and must not cost what was typed.
const unsaved = new Map();

/** A promise of whether the answer may have changed. */
export async function editAnswer(shown) {
  // An input cannot hold a mask.
  const answer = shown.masked.length ? await admin.get("data/detail", { answerId: shown.answerId, reveal: true }) : shown;
  const { answerId, revision } = answer;
  const draftKey = `${answerId}:${revision}`;
  const form = renderForm(answer, {
    ...rendering(answer),
    values: unsaved.get(draftKey) ?? answer.values,
    onChange: () => unsaved.set(draftKey, form.typed()),
  });
  const problem = el("p.notice.bad", { role: "alert", hidden: true });
  let overtaken = false;
  let unanswered;

  async function send(values) {
    try {
      await admin.post("data/edit", { answerId, revision, values });
    } catch (error) {
      if (error.reason === "unreachable") unanswered = JSON.stringify(values);
      const isRepeat = error.reason === "stale_revision" && unanswered === JSON.stringify(values);
      if (!isRepeat || !(await isMyLastChange(answerId, { action: "answer.edited" }))) throw error;
    }
  }

  async function save() {
    await form.settled();
    if (!form.check()) return false;
    try {
      await send(form.values());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      overtaken = error.reason === "stale_revision";
      const general = error.errors.length ? form.showErrors(error.errors).map(({ msg }) => msg).join(" ") : error.message;
      put(problem, overtaken ? gettext("Someone else has just changed this answer. Cancel to see their change, then edit again.") : general);
      problem.hidden = !general;
      if (general) problem.scrollIntoView({ block: "nearest" });
      return false;
    }
    toast(gettext("Saved"));
    return "saved";
  }

  const restored = unsaved.has(draftKey) && el("p.notice.info", {}, gettext("These are your unsaved changes. Cancel drops them."));
  const dialog = openDialog({
    title: gettext("Edit %(number)s", { number: answer.answerNo }),
    body: el(".stack.flat", {}, restored, problem, form.element),
    actions: [{ label: gettext("Cancel"), result: "cancelled" }, { label: gettext("Save"), kind: "primary", run: save }],
  });
  dialog.element.classList.add("drawer");
  const outcome = await dialog.closed;
  if (outcome) unsaved.delete(draftKey);
  return outcome === "saved" || overtaken || Boolean(unanswered);
}
