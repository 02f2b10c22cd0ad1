// How many prefilled rows a form has, and a way to remove them.

import { button } from "../lib/console/components.js";
import { admin } from "../lib/console/context.js";
import { confirm } from "../lib/dialog.js";
import { el, put } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { notice } from "./steps.js";

export async function prefillRows(formUuid) {
  const { count, outdated, importedAt } = await admin.get("data/prefill", { formUuid });
  if (!count) return null;
  const box = el("div", { role: "status" });

  async function remove() {
    const question = {
      title: ngettext("Remove %(count)s prefilled row?", "Remove %(count)s prefilled rows?", count),
      message: gettext("The form will start without them. Answers that were already sent do not change."),
      action: gettext("Remove the rows"),
      danger: true,
    };
    if (!(await confirm(question))) return;
    await admin.post("data/prefill/remove", { formUuid });
    put(box, notice("good", gettext("The prefilled rows were removed.")));
  }

  const lines = [
    el("p", {}, el("strong", {}, ngettext("%(count)s person has a prefilled row.", "%(count)s people have a prefilled row.", count))),
    el("p", {}, gettext("Last imported at %(time)s.", { time: formatTime(importedAt) })),
    outdated > 0 && el("p", {}, ngettext("%(count)s row has a value that the form no longer takes, and which is left out.", "%(count)s rows have values that the form no longer takes, and which are left out.", outdated)),
    el(".row", {}, button(gettext("Remove the rows"), remove, { look: "danger", symbol: "delete" })),
  ];
  put(box, notice(outdated ? "warn" : "info", el(".stack.tight", {}, lines)));
  return box;
}
