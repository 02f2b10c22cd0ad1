// Filters on requests, and how long one has waited. Nothing here touches the page.

import { gettext, ngettext } from "../lib/i18n.js";

export const STATE = "$reviewState";
/** As a state: the answer was sent while the form had no steps. */
export const NO_STEPS = "none";
const HOUR_MS = 3_600_000;

/** The one state that the filters ask for, "" if they ask for none, and null if for several. */
export function stateIn(filters) {
  const states = filters.filter(({ field }) => field === STATE).flatMap(({ value, values }) => values ?? [value]);
  return states.length > 1 ? null : (states[0] ?? "");
}

/** With "", the filters for any state. */
export const withState = (filters, state) => [...(state ? [{ field: STATE, op: "eq", value: state }] : []), ...filters.filter(({ field }) => field !== STATE)];

/** The questions that say from when and until when a request holds: the two dates that can be searched. Of three, a wrong guess would let a pupil out. */
export function periodOf(fields) {
  const dates = fields.filter(({ type, searchable, sensitive }) => ["date", "datetime"].includes(type) && searchable && !sensitive);
  return dates.length === 2 ? dates : null;
}

/** Approved, begun by the end of today, and not over before it began. "today" moves on with the day that the link is opened. */
export const approvedForToday = ([start, end]) =>
  withState([{ field: start.key, op: "range", to: "today" }, { field: end.key, op: "range", from: "today" }], "approved");

export function waitedText(since, now = Date.now()) {
  const hours = Math.floor((now - new Date(since)) / HOUR_MS);
  if (hours >= 24) return ngettext("%(count)s day", "%(count)s days", Math.floor(hours / 24));
  return hours >= 1 ? ngettext("%(count)s hour", "%(count)s hours", hours) : gettext("Under an hour");
}
