// How the pages name a form's status and audience.

import { badge } from "../console/parts.js";
import { gettext, pgettext } from "../lib/i18n.js";

export const STATUSES = {
  draft: pgettext("form status", "Draft"),
  published: pgettext("form status", "Published"),
  disabled: pgettext("form status", "Disabled"),
};
const TONES = { published: "good", disabled: "warn" };

export const AUDIENCES = { STUDENT: gettext("Students"), PARENT: gettext("Parents"), TEACHER: gettext("Teachers") };

export const statusBadge = ({ status }) => badge(STATUSES[status], TONES[status]);
export const versionName = (number) => gettext("Version %(number)s", { number });
