// In which order a pupil goes through their teachers.

import { gettext } from "../../lib/i18n.js";

/** The one whom the address names, even if rated: their lost reply may have to be settled. */
export function currentOf(targets, namedId) {
  return targets.find(({ userId }) => userId === namedId) || targets.find(({ answered }) => !answered) || targets[0];
}

/** Those who were skipped come last. */
export function leftAfter(targets, current) {
  const place = targets.indexOf(current);
  return [...targets.slice(place + 1), ...targets.slice(0, place)].filter(({ answered }) => !answered);
}

export const titleOf = ({ name, subject }) => (subject ? gettext("%(name)s (%(subject)s)", { name, subject }) : name);
