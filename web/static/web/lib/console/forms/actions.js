// A whole form: its pages, and downloading, stopping and deleting it.

import { confirm } from "../../dialog.js";
import { gettext, pgettext } from "../../i18n.js";
import { admin, mayOn } from "../context.js";

export const designerPath = (form) => `/admin/forms/${form.formUuid}`;
/** With `offered`, the tab opens ready to add someone at that level. */
export const sharingPath = (form, offered) => `${designerPath(form)}/sharing${offered ? `?offered=${offered}` : ""}`;

/** The pages of its results that I may open. */
export function resultPages(form) {
  const page = (ability, path, label, symbol) => form.version > 0 && mayOn(form, ability) && { href: `${path}?form=${form.formUuid}`, label, symbol };
  const namesMissing = form.expectsEveryone && mayOn(form, "read") && !form.settings.anonymous;
  const names = form.settings.lookup ? gettext("Who has looked") : gettext("Who is missing");
  return [
    page("count", "/admin/data/progress", namesMissing ? names : gettext("Progress"), "checklist"),
    page("read", "/admin/data", gettext("Answers"), "table"),
    page("count", "/admin/stats", pgettext("tab", "Report"), "bar_chart"),
  ].filter(Boolean);
}

export const downloadDefinition = (form) => admin.download("GET", `forms/${form.formUuid}/definition/file`);

/** Gives the form, unless the person thought better of it. */
export async function disableForm(form) {
  const agreed = await confirm({
    title: gettext("Stop collecting “%(name)s”?", form),
    message: form.settings.lookup ? gettext("No family can look up its row until you resume it.") : gettext("Nobody can fill it until you resume it. Its answers stay readable."),
    action: gettext("Stop collecting"),
  });
  return agreed && admin.post(`forms/${form.formUuid}/disable`);
}

export const enableForm = (form) => admin.post(`forms/${form.formUuid}/enable`);

export async function deleteForm(form) {
  const agreed = await confirm({
    title: gettext("Delete “%(name)s”?", form),
    message: gettext("Its link stops working. The form and its answers can be restored from the bin."),
    action: gettext("Delete"),
    danger: true,
  });
  if (agreed) await admin.delete(`forms/${form.formUuid}`);
}
