// Publishing, after a look at what changes and what that means for the answers already given.

import { admin } from "../../lib/console/context.js";
import { formatList } from "../../lib/console/format.js";
import { ownClassesOnly, schoolClasses } from "../../lib/console/forms/audience.js";
import { changeList } from "../../lib/console/forms/changes.js";
import { AUDIENCES } from "../../lib/console/forms/labels.js";
import { ask } from "../../lib/console/input_dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { formPath, refresh, saving } from "../draft/autosave.js";
import { allFields, draft, emit } from "../draft/state.js";
import { expectProblems } from "../problems.js";
import { describeReaders } from "../settings/readers.js";

async function rosterInWords() {
  const { classes = [], people = [] } = draft.doc.settings.roster ?? {};
  if (!classes.length && !people.length) return draft.form.schId === 0 ? gettext("All schools") : gettext("The whole school");
  const named = classes.length ? (await schoolClasses()).filter(({ classId }) => classes.includes(classId)) : [];
  return formatList([...named.map(({ name }) => name), people.length && ngettext("%(count)s person by name", "%(count)s people by name", people.length)].filter(Boolean));
}

async function firstPublishing() {
  const audience = [await rosterInWords(), ...draft.doc.audience.map((name) => AUDIENCES[name])].join(" · ");
  const fixed = ownClassesOnly
    ? gettext("You can go on editing afterwards. Only whether it is anonymous is fixed from now on.")
    : gettext("You can go on editing afterwards. Only the code, the quick app and whether it is anonymous are fixed from now on.");
  return [el("p", {}, ngettext("%(count)s question, for: %(audience)s", "%(count)s questions, for: %(audience)s", allFields().length, { audience })), el("p.hint", {}, fixed)];
}

/** Gives "published", "faulty" when the draft has problems to go to, or nothing. */
export async function publish() {
  if (!(await refresh())) return saving.state === "invalid" ? "faulty" : toast(saving.message || gettext("Settle the clash first."), "error");
  const { revision, version, status } = draft.form;
  const judged = expectProblems();
  const [{ changed, changes, problems }, readers] = await Promise.all([admin.get(`${formPath}/diff`), describeReaders()]);
  if (problems.length) {
    judged(problems);
    return "faulty";
  }
  if (!changed) return toast(gettext("Nothing has changed since the last publishing. Settings need no publishing."));
  const form = await ask({
    title: gettext("Publish version %(number)s", { number: version + 1 }),
    intro: [
      version ? [el("p", {}, gettext("Answers already given keep the version that they were given on.")), changeList(changes)] : await firstPublishing(),
      el("section.stack.tight", {}, el("h3.heading", {}, gettext("Who can see this")), readers),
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
