// The bureau's part of a form's shares. The platform picks a leader's schools; a school only sees the share.

import { ApiError } from "../../api.js";
import { el, put } from "../../dom.js";
import { gettext, ngettext, pgettext } from "../../i18n.js";
import { matching } from "../../search.js";
import { badge, button, checkbox } from "../components.js";
import { context } from "../context.js";
import { ask } from "../input_dialog.js";

const MOST_WITHOUT_SEARCH = 12;
const MOST_NAMED = 5;

/** On the platform every share is a bureau leader's. */
export const onPlatform = context.schId === 0;

export const LEADER_WORDS = {
  title: gettext("Share with the education bureau"),
  intro: gettext("Share this form with a bureau leader, for the schools that you tick. Each school shares its own answers with its staff."),
  add: gettext("Add a bureau leader"),
  nobody: gettext("No bureau leader has this name. Someone from the school platform is found once they have logged in here."),
};

/** In a school, a share that names schools is the platform's to change. */
export const isFixed = (share) => !onPlatform && Boolean(share.schools);

export function fixedRow({ name }, { label, allows }) {
  const why = gettext("The platform shared this school's answers with them. Only the super admin can change that.");
  return el("li", {}, el("strong", {}, name, " ", badge(pgettext("share", "Education bureau"), "info")), el("span", {}, label), el("p.hint", {}, allows, " ", why));
}

/** A promise of the ticked schools' ids in ascending order, or of undefined. `all` is [{ schId, name }]. */
export function chooseSchools(person, all, ticked = []) {
  const chosen = new Set(ticked);
  const options = all.map(({ schId, name }) => ({ value: schId, label: name }));
  const [count, list] = [el("span.hint", { role: "status" }), el(".stack.tight", { role: "group", "aria-label": gettext("Schools") })];
  // Enter here means "search", not "apply".
  const onkeydown = (event) => event.key === "Enter" && event.stopPropagation();
  const search = el("input.input", { type: "search", "aria-label": gettext("Search"), placeholder: gettext("Search"), oninput: draw, onkeydown });
  const shown = () => matching(options, search.value.trim());
  const recount = () => put(count, ngettext("%(count)s school ticked", "%(count)s schools ticked", chosen.size));

  function row({ value, label }) {
    function onchange({ target }) {
      chosen[target.checked ? "add" : "delete"](value);
      recount();
    }
    return checkbox(label, { checked: chosen.has(value), onchange });
  }

  function draw() {
    put(list, shown().map(row));
    recount();
  }

  function tickShown(isTicked) {
    for (const { value } of shown()) chosen[isTicked ? "add" : "delete"](value);
    draw();
  }

  function submit() {
    if (!chosen.size) throw new ApiError({ msg: gettext("Choose at least one.") });
    return [...chosen].sort((one, other) => one - other);
  }

  draw();
  const tools = el(".row", {}, button(gettext("Tick every school"), () => tickShown(true), { look: "small" }), button(gettext("Untick every school"), () => tickShown(false), { look: "small" }), count);
  const hint = el("p.hint", {}, gettext("They get this form alone, in these schools alone. Each of these schools can see that they do."));
  return ask({ title: gettext("The schools of %(name)s", person), intro: [hint, options.length > MOST_WITHOUT_SEARCH && search, tools, list], action: gettext("Apply"), submit });
}

/** The line under a leader's name. `onChange` gets the ids of their new schools. */
export function schoolsLine({ name, schools }, all, onChange) {
  const text = el("span");
  let current = schools;

  function draw() {
    const names = all.filter(({ schId }) => current.includes(schId)).map((school) => school.name);
    const first = names.slice(0, MOST_NAMED).join(" / ");
    put(text, names.length > MOST_NAMED ? gettext("%(first)s and %(count)s more", { first, count: names.length - MOST_NAMED }) : first);
  }

  async function change() {
    const chosen = await chooseSchools({ name }, all, current);
    if (!chosen) return;
    onChange((current = chosen));
    draw();
  }

  draw();
  return el("p.row", {}, text, button(gettext("Change the schools"), change, { look: "small" }));
}
