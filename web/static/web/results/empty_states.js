import { button, emptyState, linkButton } from "../lib/console/components.js";
import { context } from "../lib/console/context.js";
import { gettext } from "../lib/i18n.js";
import { copyText } from "./clipboard.js";
import { nothingMatches } from "./filters/bar.js";
import { PROGRESS, address, isFiltered } from "./url_state.js";

export const fillLink = (form) => `${location.origin}/f/u/${form.formUuid}`;

function keptBySchools({ formUuid }) {
  const progress = linkButton(gettext("By school"), address(PROGRESS, { form: formUuid }), { look: "primary" });
  return emptyState("domain", gettext("The answers are in the schools"), gettext("See how far each has got, or export them all in one file."), progress);
}

/** Why there is nothing to show, and what to do about it. */
export function noAnswers(form, scopes) {
  if (context.schId === 0) return keptBySchools(form);
  if (isFiltered()) return nothingMatches();
  const copy = button(gettext("Copy the form's link"), () => copyText(fillLink(form)), { look: "primary", symbol: "link" });
  const noneYet = form.anonymous ? gettext("No answers to show yet") : gettext("No answers yet");
  const title = scopes.includes("ALL") ? noneYet : gettext("No answers that you may see");
  return emptyState("inbox", title, gettext("Send the form's link to those who should fill it in."), copy);
}
