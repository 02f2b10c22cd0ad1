// Who must answer: classes, and people by name.

import { button, checkbox, iconButton, loadInto } from "../../lib/console/components.js";
import { context } from "../../lib/console/context.js";
import { deepEqual } from "../../lib/console/equality.js";
import { ownClassesOnly, schoolClasses } from "../../lib/console/forms/audience.js";
import { asMatch } from "../../form/people.js";
import { pick } from "../../form/picker.js";
import { api } from "../../lib/api.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { draft, edited, on } from "../draft/state.js";
import { panel } from "../inputs.js";
import { reachOf, warnings, withoutWarnings } from "../../lib/console/place/reach.js";

const NAMES_PER_CALL = 200;

const people = async (query) => (await api.get("people", { ...query, schId: context.schId })).items;

/** By id. Someone who is limited to their own classes can look up only those pupils, and staff. */
export async function namesOf(userIds, unknown = ownClassesOnly ? gettext("Someone who has left or is not in your classes") : gettext("Someone who has left")) {
  const names = new Map(userIds.map((userId) => [userId, unknown]));
  for (let start = 0; start < userIds.length; start += NAMES_PER_CALL) {
    const items = await people({ userIds: userIds.slice(start, start + NAMES_PER_CALL) });
    for (const { userId, name } of items) names.set(userId, name);
  }
  return names;
}

/** A notice of whom the roster in `settings` would leave no way to answer, or false. */
export async function rosterWarnings({ roster, guardiansFill, anonymous }) {
  if (!roster) return false;
  // What is wrong with the settings themselves is said when they are saved.
  const shutOut = (audience) => reachOf({ audience, settings: { roster, guardiansFill, anonymous } }).then((reach) => reach.shutOut, withoutWarnings);
  const { audience } = draft.doc;
  const live = draft.form.published?.audience ?? audience;
  const [later, now] = await Promise.all([shutOut(audience), deepEqual(live, audience) ? [] : shutOut(live)]);
  const meanwhile = now.filter((text) => !later.includes(text)).map((text) => gettext("Until the new audience is published: %(warning)s", { warning: text }));
  return warnings([...later, ...meanwhile]);
}

const warning = el("div", { "aria-live": "polite", hidden: true });
/** What `warning` was last asked about. */
let judged;

async function judge() {
  const { audience, settings } = draft.doc;
  const asked = JSON.stringify([audience, settings.roster, settings.guardiansFill, settings.anonymous]);
  if (asked === judged) return;
  judged = asked;
  const notice = await rosterWarnings(settings);
  if (asked === judged) put(warning, notice).hidden = !notice;
}

on("edit", () => warning.isConnected && judge());

export function rosterEditor(settings) {
  const chosen = { classes: new Set(settings.roster?.classes), people: new Set(settings.roster?.people) };
  const summary = el("p.hint", { role: "status" });
  const nobody = ownClassesOnly && draft.form.classForm ? gettext("Choose at least one class.") : gettext("Nobody is chosen, so the whole audience can fill it.");
  const describe = () => put(summary, settings.roster ? gettext("Only those chosen here can fill it, and progress counts them.") : nobody);

  function choose(part, id, wanted) {
    if (wanted) chosen[part].add(id);
    else chosen[part].delete(id);
    if (chosen.classes.size + chosen.people.size) settings.roster = { classes: [...chosen.classes], people: [...chosen.people] };
    else delete settings.roster;
    describe();
    edited();
  }

  function classBoxes(classes) {
    const gone = [...chosen.classes].filter((id) => !classes.some(({ classId }) => classId === id));
    const offered = classes.filter(({ classId, mine }) => mine || !ownClassesOnly || chosen.classes.has(classId)).sort((one, other) => other.mine - one.mine);
    const all = [...offered, ...gone.map((classId) => ({ classId, name: gettext("A class that no longer exists"), pupils: 0 }))];
    const box = ({ classId, name, pupils }) =>
      checkbox([name, el("span.hint", {}, ngettext("%(count)s pupil", "%(count)s pupils", pupils))], {
        checked: chosen.classes.has(classId),
        onchange: ({ target }) => choose("classes", classId, target.checked),
      });
    const none = ownClassesOnly ? gettext("You can choose only classes that you teach, and you have none.") : gettext("The school has no classes yet. A school admin can add or import them.");
    return all.length ? el(".class-boxes", {}, all.map(box)) : el("p.hint", {}, none);
  }

  function peopleChips(names, classes) {
    const mayChoose = (person) => !ownClassesOnly || classes.some(({ name, mine }) => mine && name === person.className);
    const add = button(gettext("Add a person"), addPerson, { look: "small", symbol: "person_add" });
    function chip(userId, name) {
      const drop = () => (choose("people", userId, false), element.remove(), add.focus());
      const element = el("span.chip", {}, name, iconButton("close", gettext("Remove %(name)s", { name }), drop));
      return element;
    }
    async function addPerson() {
      const match = (person) => ({ ...asMatch(person), disabled: chosen.people.has(person.userId) });
      const person = await pick({ title: gettext("Add a person"), delay: 250, find: async (keyword) => (keyword ? (await people({ keyword })).filter(mayChoose).map(match) : []) });
      if (!person) return;
      choose("people", person.userId, true);
      add.before(chip(person.userId, person.name));
    }
    return el(".row", {}, [...chosen.people].map((userId) => chip(userId, names.get(userId))), add);
  }

  const content = el(".stack.tight");
  loadInto(content, async () => {
    const [classes, names] = await Promise.all([schoolClasses(), namesOf([...chosen.people])]);
    return [classBoxes(classes), peopleChips(names, classes)];
  });
  describe();
  judged = undefined;
  judge();
  return panel("settings.roster", gettext("Roster"), summary, content, warning);
}
