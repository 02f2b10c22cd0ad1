// A form as the forms list and the home page show it: its state, how many have answered, and until when.

import { el } from "../../dom.js";
import { formatTime } from "../../format.js";
import { gettext, ngettext, pgettext } from "../../i18n.js";
import { badge } from "../components.js";
import { formatNumber } from "../format.js";

const SOON_MS = 24 * 60 * 60 * 1000;

const can = (form, ability) => form.abilities.includes(ability);

/** Where its name leads: to who is missing while that can change, then to what was answered. */
export function bestTab(form) {
  const { formUuid, counts, state, settings } = form;
  if (!counts) return `/admin/forms/${formUuid}`;
  const tab = (path) => `${path}?form=${formUuid}`;
  if (state === "not_open" && can(form, "design")) return `/admin/forms/${formUuid}`;
  if (counts.answered < counts.expected && ["open", "not_open"].includes(state)) return tab("/admin/data/progress");
  return tab(can(form, "read") && !settings.anonymous ? "/admin/data" : "/admin/stats");
}

/** Why a published form takes no answer. */
export function stateBadge({ state }) {
  if (state === "closed") return badge(gettext("Past its deadline"), "warn");
  if (state === "full") return badge(pgettext("seats", "Full"), "warn");
  return state === "not_open" && badge(gettext("Not open yet"), "info");
}

/** The current period and the deadline, as far as it has them. */
export function timing({ state = "open", settings: { opensAt, closesAt, oncePer } }) {
  if (state === "not_open") return el("span.hint", {}, gettext("Opens %(time)s", { time: formatTime(opensAt) }));
  const period = { day: gettext("Today"), week: gettext("This week"), month: gettext("This month") }[oncePer];
  const parts = [period, closesAt && gettext("Closes %(time)s", { time: formatTime(closesAt) })].filter(Boolean);
  const isSoon = state === "open" && closesAt && new Date(closesAt) - Date.now() < SOON_MS;
  return parts.length > 0 && el("span.hint", { class: isSoon && "soon" }, parts.join(" · "));
}

function countsLabel({ settings: { lookup, oncePer }, scopes }) {
  const done = lookup ? gettext("Looked at") : oncePer === "school" ? gettext("Schools that have answered") : gettext("Answered");
  return [done, scopeWords(scopes)].filter(Boolean).join(" · ");
}

const scopeWords = (scopes) => !scopes.includes("ALL") && (scopes.includes("TEACHING_CLASS") ? gettext("my classes") : gettext("only my own"));

/** Answered ÷ expected with a bar, or the number of answers. Nothing for someone who may not count. */
export function turnout(form) {
  if (!form.counts) return null;
  const { expected, answered } = form.counts;
  if (expected === null) {
    const scope = scopeWords(form.scopes);
    return el(".turnout", {}, el("strong", {}, ngettext("%(count)s answer", "%(count)s answers", answered, { count: formatNumber(answered) })), scope && el("span.hint", {}, scope));
  }
  if (!expected) return el(".turnout", {}, el("span.hint", {}, gettext("There is nobody to follow")));
  const filled = el("span", { class: answered === expected && "good", style: { width: `${(100 * answered) / expected}%` } });
  return el(".turnout", {}, el("strong", {}, `${formatNumber(answered)} / ${formatNumber(expected)}`), el("span.hint", {}, countsLabel(form)), el(".track", {}, filled));
}
