// Says whose answers a page shows.

import { icon } from "../lib/console/components.js";
import { mayOn } from "../lib/console/context.js";
import { formatList } from "../lib/console/format.js";
import { el, put } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { isAcrossSchools } from "./schools.js";

export const scopeNote = el("p.scope");

function describeSchools(form) {
  const count = form.schools.length;
  if (mayOn(form, "read")) return ngettext("You see the answers of %(count)s school", "You see the answers of %(count)s schools", count);
  return ngettext("You see the totals of %(count)s school", "You see the totals of %(count)s schools", count);
}

function describe(form, scopes) {
  if (isAcrossSchools(form)) return describeSchools(form);
  if (scopes.includes("ALL")) return mayOn(form, "read") ? gettext("You see all answers to this form") : gettext("You see totals only, without names");
  const parts = {
    SELF_SUBMITTED: gettext("answers that you sent"),
    ABOUT_ME: gettext("answers about you"),
    ABOUT_MY_CHILD: gettext("answers about your children"),
    TEACHING_CLASS: gettext("answers about pupils of your classes"),
  };
  const list = formatList(scopes.map((scope) => parts[scope]));
  return gettext("You see only %(list)s. The form's manager or a school admin can share it with you.", { list });
}

/** Each reply has its own scopes: someone may count the whole school, and read only their class. */
export function showScopes(form, scopes) {
  const isNarrow = !scopes.includes("ALL");
  scopeNote.classList.toggle("narrow", isNarrow);
  // A phone has no room to say that nothing is left out.
  scopeNote.classList.toggle("whole", !isAcrossSchools(form) && !isNarrow && mayOn(form, "read"));
  put(scopeNote, icon(isNarrow ? "lock_person" : "domain"), describe(form, scopes));
}
