// Publishing, after a look at what changes and what that means for the answers already given.

import { admin } from "../console/context.js";
import { ask } from "../console/ask.js";
import { el } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { changeList } from "./changes.js";
import { allFields, draft, emit } from "./draft.js";
import { expectProblems } from "./problems.js";
import { formPath, refresh, saving } from "./saving.js";
import { AUDIENCES } from "./words.js";

function firstPublishing() {
  const audience = draft.doc.audience.map((name) => AUDIENCES[name]).join(" · ");
  return [
    el("p", {}, ngettext("%(count)s question, for: %(audience)s", "%(count)s questions, for: %(audience)s", allFields().length, { audience })),
    el("p.hint", {}, gettext("You can go on editing afterwards. Only the code, the quick app and whether it is anonymous are fixed from now on.")),
  ];
}

/** Gives "published", "faulty" when the draft has problems to go to, or nothing. */
export async function publish() {
  if (!(await refresh())) return saving.state === "invalid" ? "faulty" : toast(saving.message || gettext("Settle the clash first."), "error");
  const { revision, version, status } = draft.form;
  const judged = expectProblems();
  const { changed, changes, problems } = await admin.get(`${formPath}/diff`);
  if (problems.length) {
    judged(problems);
    return "faulty";
  }
  if (!changed) return toast(gettext("Nothing has changed since the last publishing. Settings need no publishing."));
  const form = await ask({
    title: gettext("Publish version %(number)s", { number: version + 1 }),
    intro: [
      version ? [el("p", {}, gettext("Answers already given keep the version that they were given on.")), changeList(changes)] : firstPublishing(),
      status === "disabled" && el("p.notice.warn", {}, gettext("The form is disabled. Publishing resumes collecting.")),
    ],
    action: gettext("Publish"),
    submit: () => admin.post(`${formPath}/publish`, { revision }),
    wide: version > 0,
  });
  if (!form) return undefined;
  draft.form = form;
  emit("status");
  toast(gettext("Version %(number)s is published.", { number: form.version }));
  return "published";
}
