// One click to each of a form's usual pivots.

import { button, icon } from "../../lib/console/components.js";
import { admin } from "../../lib/console/context.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { PIVOT, address } from "../url_state.js";
import { usualPivots } from "./pivots.js";

const SHOWN_AT_FIRST = 3;

export const pivotFieldsOf = ({ formUuid }) => admin.get("data/pivotFields", { formUuid });

export function usualLinks(form, pivotFields) {
  const links = usualPivots(form, pivotFields).map(({ name, parameters }) =>
    el("a.btn.small", { href: address(PIVOT, { form: form.formUuid, ...parameters }) }, icon("pivot_table_chart"), el("span.truncated", {}, name)),
  );
  if (!links.length) return null;
  const element = el("nav.row.usual-pivots.no-print", { "aria-label": gettext("Usual pivots") });
  function showAll() {
    put(element, links);
    links[SHOWN_AT_FIRST].focus();
  }
  const more = button(gettext("%(count)s more", { count: links.length - SHOWN_AT_FIRST }), showAll, { look: "quiet small" });
  return put(element, links.length > SHOWN_AT_FIRST + 1 ? [links.slice(0, SHOWN_AT_FIRST), more] : links);
}
