// The history of a form's versions.

import { badge, button, emptyState, loadInto } from "../../lib/console/components.js";
import { admin } from "../../lib/console/context.js";
import { changeList } from "../../lib/console/forms/changes.js";
import { versionName } from "../../lib/console/forms/labels.js";
import { confirm } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { formatTime } from "../../lib/format.js";
import { gettext } from "../../lib/i18n.js";
import { formPath } from "../draft/autosave.js";
import { draft, edited, emit } from "../draft/state.js";
import { previewDialog } from "../preview/panel.js";

async function view(number) {
  const [served, written] = await Promise.all(["", "/draft"].map((part) => admin.get(`${formPath}/versions/${number}${part}`)));
  previewDialog(versionName(number), served, written.groups);
}

async function bringBack(number) {
  const agreed = await confirm({
    title: gettext("Put version %(number)s into the draft?", { number }),
    message: gettext("It replaces the draft's name, description and questions. A question that used a dictionary gets the options that it has today. You can undo this, and nothing changes for others until you publish."),
    action: gettext("Replace the draft"),
  });
  if (!agreed) return;
  Object.assign(draft.doc, await admin.get(`${formPath}/versions/${number}/draft`));
  Object.assign(draft, { selected: null, tab: "questions" });
  emit("replace");
  edited();
}

function entry({ version, publishedAt, publishedByName }, index) {
  const changes = el("div");
  const load = async () => changeList((await admin.get(`${formPath}/diff`, { from: version - 1, to: version })).changes);
  return el(
    "section.card.stack.tight",
    {},
    el(
      ".row",
      {},
      el("h2.heading", {}, versionName(version)),
      index === 0 && badge(gettext("Current"), "good"),
      el("span.hint", {}, `${publishedByName} · ${formatTime(publishedAt)}`),
      button(gettext("View"), () => view(version), { look: "small push" }),
      draft.form.editable && button(gettext("Put into the draft"), () => bringBack(version), { look: "small" }),
    ),
    el("details.more", { open: index === 0, ontoggle: ({ target }) => target.open && loadInto(changes, load) }, el("summary", {}, gettext("What changed")), changes),
  );
}

export function versionsView() {
  const list = el(".stack");
  loadInto(list, async () => {
    const { items } = await admin.get(`${formPath}/versions`);
    return items.length ? items.map(entry) : emptyState("history", gettext("No versions yet"), gettext("Each time you publish, a version is kept here for good."));
  });
  return list;
}
