// The schools that a platform form asks, where it takes one answer from each.

import { button, checkbox } from "../../lib/console/components.js";
import { formatList } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { matching } from "../../lib/search.js";
import { draft } from "../draft/state.js";
import { following, inputsFor, panel } from "../inputs.js";

const MOST_WITHOUT_SEARCH = 12;

const nameOf = (schId) => draft.choices.schools.find((each) => each.schId === schId)?.name ?? String(schId);

export const schoolsInWords = (ids) => formatList(ids.map(nameOf));

export function schoolPicker(settings, title) {
  const ids = new Set([...draft.choices.schools.map(({ schId }) => schId), ...(settings.schools ?? [])]);
  const options = [...ids].map((value) => ({ value, label: nameOf(value) }));
  const search = el("input.input", { type: "search", placeholder: gettext("Search"), "aria-label": gettext("Search"), hidden: options.length <= MOST_WITHOUT_SEARCH, oninput: draw });
  const [boxes, summary] = [el(".class-boxes"), el("p.hint", { role: "status" })];
  const shown = () => (search.value.trim() ? matching(options, search.value) : options);

  function tick(some, isWanted) {
    const chosen = new Set(settings.schools);
    for (const { value } of some) chosen[isWanted ? "add" : "delete"](value);
    inputsFor(settings).write("schools", [...chosen].sort((one, other) => one - other));
  }

  function draw() {
    const box = (option) => checkbox(option.label, { checked: Boolean(settings.schools?.includes(option.value)), onchange: ({ target }) => tick([option], target.checked) });
    put(boxes, shown().map(box));
  }

  function update() {
    const count = settings.schools?.length;
    const some = ngettext("%(count)s school is asked. No other sees the form.", "%(count)s schools are asked. No other sees the form.", count ?? 0);
    put(summary, count ? some : gettext("No school is ticked, so all are asked, and those that join later too."));
    element.hidden = settings.oncePer !== "school" && !count; // Ticks that are left over must be seen, to be removed.
  }

  const all = (label, isWanted) => button(label, () => (tick(shown(), isWanted), draw()), { look: "small" });
  const who = el("p.hint", {}, gettext("A school's admins and leaders answer, and the staff whom its admin names. Any of them can correct the answer while the form is open."));
  const element = panel("settings.schools", title, who, el(".row", {}, search, all(gettext("Tick these"), true), all(gettext("Untick these"), false)), boxes, summary);
  draw();
  update();
  return following(element, update);
}
