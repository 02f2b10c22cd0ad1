// The progress of a form that takes one answer from each school.

import { badge, button } from "../../lib/console/components.js";
import { mayOn } from "../../lib/console/context.js";
import { formatList } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { download } from "../../lib/download.js";
import { formatTime } from "../../lib/format.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { card } from "../charts.js";
import { copyText } from "../clipboard.js";
import { fillLink } from "../empty_states.js";
import { address, ANSWERS, ANY_STATUS } from "../url_state.js";
import { wordsFor } from "./words.js";

/** In the order of who needs attention. */
const STATES = {
  missing: [pgettext("school", "Not answered"), "bad"],
  returned: [gettext("Returned"), "warn"],
  answered: [pgettext("school", "Answered"), "good"],
};

function schoolRow(form, { schId, name, state, answeredAt, canAnswer }) {
  const filters = form.schools.length ? [{ field: "$school", op: "eq", value: schId }] : [];
  const href = state !== "missing" && mayOn(form, "read") && address(ANSWERS, { form: form.formUuid, status: ANY_STATUS, filters });
  const note = canAnswer || state === "answered" ? answeredAt && formatTime(answeredAt) : gettext("It has no admin or leader who could answer.");
  return el("li.row", {}, href ? el("a.link", { href }, name) : name, el("span.hint", {}, note), el("span.push", {}, badge(...STATES[state])));
}

/** `schId` is the school that the progress was asked in, if any. */
export function schoolStatesCard(form, schools, schId) {
  const missing = schools.filter(({ state }) => state !== "answered");
  const title = wordsFor(form).chatTitle({ form: form.name, count: missing.length });
  const copy = () => copyText([title, formatList(missing.map(({ name }) => name), "narrow"), fillLink(form)].join("\n"));
  const save = () => download("POST", "admin/data/export/missing", { body: { formUuid: form.formUuid }, query: { schId } });
  const tools = el(
    ".row.no-print",
    {},
    button(gettext("Copy for a chat"), copy, { look: "small", symbol: "content_copy" }),
    mayOn(form, "read") && button(gettext("Export the missing schools"), save, { look: "small", symbol: "download" }),
  );
  const sorted = Object.keys(STATES).flatMap((state) => schools.filter((school) => school.state === state));
  return card(gettext("By school"), missing.length > 0 && tools, el("ul.school-states", {}, sorted.map((school) => schoolRow(form, school))));
}
