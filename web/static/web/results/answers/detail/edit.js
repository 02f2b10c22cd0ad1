// Editing an answer with the filling page's own renderer, in the version that it was given in.

import { admin } from "../../../lib/console/context.js";
import { deepEqual } from "../../../lib/console/equality.js";
import { renderForm } from "../../../form/form.js";
import { fieldsOf, isTyped, own } from "../../../form/values.js";
import { ApiError } from "../../../lib/api.js";
import { confirm, openDialog } from "../../../lib/dialog.js";
import { el, put } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { toast } from "../../../lib/toast.js";
import { rendering } from "../versions.js";

/** An input cannot hold a mask. A promise of the answer in full, if the person agrees to see it. */
async function unmasked(shown) {
  if (!shown.masked.length) return shown;
  const agreed = await confirm({
    title: gettext("Show sensitive values?"),
    message: gettext("Editing shows this answer's sensitive values. The log will record that you looked at them."),
    action: gettext("Show and edit"),
  });
  return agreed && admin.get("data/detail", { answerId: shown.answerId, reveal: true });
}

/** A promise of whether the answer may have changed. */
export async function editAnswer(shown) {
  const answer = await unmasked(shown);
  if (!answer) return false;
  const { answerId } = answer;
  let { revision } = answer;
  let touched = false;
  const form = renderForm(answer, { ...rendering(answer), values: answer.values, onChange: () => (touched = true) });
  const atFirst = form.values();
  const problem = el("p.notice.bad", { role: "alert", hidden: true });
  let overtaken = false;
  const unanswered = [];

  /** A field tidies what it is given, so a value that the person has left alone goes back as it is stored. */
  function edited() {
    const kept = ([key, value]) => [key, deepEqual(value, own(atFirst, key)) ? own(answer.values, key) : value];
    return Object.fromEntries(Object.entries(form.values()).map(kept));
  }

  /** Whether the answer holds what a save without a reply sent. The next save then builds on that. */
  async function caughtUp() {
    if (!unanswered.length) return false;
    const stored = await admin.get("data/detail", { answerId, reveal: answer.actions.includes("reveal") });
    const isStored = (values) => fieldsOf(answer.groups).filter(isTyped).every(({ key }) => deepEqual(own(values, key), own(stored.values, key)));
    if (stored.revision === revision || !unanswered.some(isStored)) return false;
    revision = stored.revision;
    return true;
  }

  /** A promise of whether this dialog has changed the answer. */
  async function send(values) {
    try {
      return (await admin.post("data/edit", { answerId, revision, values })).revision !== answer.revision;
    } catch (error) {
      if (error.reason === "unreachable") unanswered.push(values);
      if (error.reason === "stale_revision" && (await caughtUp())) return send(values);
      throw error;
    }
  }

  async function save() {
    await form.settled();
    if (!form.check()) return false;
    try {
      toast((await send(edited())) ? gettext("Saved") : gettext("Nothing was changed."));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      overtaken = error.reason === "stale_revision";
      const general = error.errors.length ? form.showErrors(error.errors).map(({ msg }) => msg).join(" ") : error.message;
      put(problem, overtaken ? gettext("Someone else has just changed this answer. Cancel to see their change, then edit again.") : general);
      problem.hidden = !general;
      if (general) problem.scrollIntoView({ block: "nearest" });
      return false;
    }
    return true;
  }

  const restarts = answer.review && el("p.notice.warn", {}, gettext("Saving a change starts the steps again, and earlier approvals no longer count."));
  const dialog = openDialog({
    title: gettext("Edit %(number)s", { number: answer.answerNo }),
    body: el(".stack.flat", {}, restarts, problem, form.element),
    actions: [{ label: gettext("Cancel") }, { label: gettext("Save"), kind: "primary", run: save }],
    holdsWork: () => touched,
  });
  dialog.element.classList.add("drawer");
  return (await dialog.closed) || overtaken || unanswered.length > 0;
}
