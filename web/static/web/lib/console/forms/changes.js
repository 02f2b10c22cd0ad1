// The changes of a diff, each with what it means for the answers already given.

import { el } from "../../dom.js";
import { gettext, pgettext } from "../../i18n.js";
import { badge } from "../components.js";

const VERBS = {
  added: [pgettext("change", "Added"), "good"],
  removed: [pgettext("change", "Removed"), "bad"],
  changed: [pgettext("change", "Changed"), "warn"],
  moved: [pgettext("change", "Moved")],
};

export function changeList(changes) {
  const item = ({ change, summary, effect }) => el("li", {}, badge(...VERBS[change]), el("div", {}, el("p", {}, summary), effect && el("p.hint", {}, effect)));
  return el("ul.changes", { tabindex: 0, "aria-label": gettext("What changed") }, changes.map(item));
}
