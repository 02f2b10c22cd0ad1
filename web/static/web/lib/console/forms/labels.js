// How the pages name a form's status, audience, managers and steps.

import { gettext, pgettext } from "../../i18n.js";
import { badge } from "../components.js";
import { formatList } from "../format.js";

export const STATUSES = {
  draft: pgettext("form status", "Draft"),
  published: pgettext("form status", "Published"),
  disabled: pgettext("form status", "Disabled"),
};
const TONES = { published: "good", disabled: "warn" };

export const AUDIENCES = { STUDENT: gettext("Students"), PARENT: gettext("Parents"), TEACHER: gettext("Teachers") };

export const statusBadge = ({ status }) => badge(STATUSES[status], TONES[status]);
export const managersOf = ({ managers }) => formatList(managers.map(({ name }) => name));
/** The names of a form's or template's steps, or false. */
export const stepsLine = ({ settings: { steps = [], lookup } = {} }) => steps.length > 0 && !lookup && gettext("Approval: %(steps)s", { steps: steps.map(({ name }) => name).join(" → ") });
export const versionName = (number) => gettext("Version %(number)s", { number });
