// Three-way merging of drafts, so that two people who change different things both keep their work.
// A field is one thing in the whole draft: its settings, its group and its place there are merged separately.

import { deepEqual } from "../../lib/console/equality.js";
import { fieldsOf } from "../../form/values.js";
import { allConditionsIn } from "./conditions.js";
import { withoutFields } from "./diff.js";
import { renameInFormulas } from "./formulas.js";
import { hasMoved, mergedOrder } from "./order.js";
import { stepsOf } from "./steps.js";

/** What a clash can be about, besides a setting: a whole group, field or option; a list's order; a field's group. */
export const [ITEM, ORDER, GROUP] = ["(item)", "(order)", "(group)"];
/** Taken from one side and never mixed. A mixed `showIf` could have both "all" and "any". */
const WHOLE = ["showIf", "default", "roster", "steps"];

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const keyOf = (item) => item?.key ?? item?.value;
const isKeyed = (list) => Array.isArray(list) && list.every((item) => keyOf(item) !== undefined);

/**
 * Gives { merged, clashes }. Where both changed one thing, `winner` ("mine" or "theirs") has its way.
 * A clash is { within, name, old, mine, theirs }: the items that it lies in, what it is about, and its three values.
 */
export function merge(base, mine, theirs, winner) {
  const clashes = [];
  const winning = (my, their) => (winner === "mine" ? my : their);

  function clash(within, name, [old, my, their]) {
    clashes.push({ within, name, old, mine: my, theirs: their });
    return winning(my, their);
  }

  function value(within, name, all) {
    const [old, my, their] = all;
    if (deepEqual(my, old)) return their;
    if (deepEqual(their, old) || deepEqual(my, their)) return my;
    if (WHOLE.includes(name)) return clash(within, name, all);
    if (all.every(isKeyed)) return list(within, identified(all));
    // One type's settings are not another's.
    if (!all.every(isRecord) || my.type !== their.type) return clash(within, name, all);
    const inside = name === ITEM ? [...within, old] : within;
    const entries = Object.keys({ ...my, ...their }).map((each) => [each, value(inside, each, all.map((record) => record[each]))]);
    return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
  }

  const item = (within, sides, id) => value(within, ITEM, sides.map((side) => side.get(id)));
  const list = (within, sides) => order(within, sides).map((id) => item(within, sides, id)).filter(Boolean);

  function order(within, sides) {
    const ids = sides.map((side) => [...side.keys()]);
    return mergedOrder(...ids, () => {
      clash(within, ORDER, sides.map((side) => [...side.values()]));
      return winning(ids[1], ids[2]);
    });
  }

  const docs = withSameNames([base, mine, theirs], winning);
  const groups = identified(docs.map((doc) => doc.groups.map(withoutFields)));
  const fields = identified(docs.map((doc) => fieldsOf(doc.groups)));
  /** For each doc, the ids of each group's fields. */
  const layouts = docs.map((doc, side) => {
    const ids = [...fields[side].keys()];
    return new Map([...groups[side].keys()].map((id, index) => [id, ids.splice(0, doc.groups[index].fields.length)]));
  });

  function homeOf(id) {
    const homes = layouts.map((layout) => [...layout.keys()].find((group) => layout.get(group).includes(id)));
    const [old, my, their] = homes;
    const leftAlone = (side) => homes[side] === old && !hasMoved(id, layouts[0].get(old), layouts[side].get(old));
    if (!my || !their || my === their) return my ?? their;
    if (leftAlone(1)) return their;
    if (leftAlone(2)) return my;
    clash([fields[0].get(id) ?? fields[1].get(id)], GROUP, homes.map((home, side) => groups[side].get(home)));
    return winning(my, their);
  }

  const parts = value([], "", docs.map((doc) => ({ ...doc, groups: undefined })));
  const ids = [...new Set([...fields[1].keys(), ...fields[2].keys()])];
  const kept = new Map(ids.map((id) => [id, { field: item([], fields, id), home: homeOf(id) }]));

  function group(id) {
    const known = groups[1].get(id) ?? groups[2].get(id);
    const members = layouts.map((layout, side) => new Map(layout.get(id)?.map((each) => [each, fields[side].get(each)])));
    const own = item([], groups, id);
    const held = order([known], members).map((each) => kept.get(each)).filter(({ field, home }) => field && home === id);
    // A group that one side has removed stays for the fields that the other has put into it.
    return (own || held.length > 0) && { ...(own ?? known), fields: held.map(({ field }) => field) };
  }

  return { merged: { ...parts, groups: order([], groups).map(group).filter(Boolean) }, clashes };
}

/**
 * The docs, with their formulas and conditions naming each field and column by the key that the merge will give it.
 * So what one side writes about a field still holds after the other has changed its key.
 */
function withSameNames(docs, winning) {
  const renames = docs.map(() => new Map());
  /** `lists` has each doc's fields, or one table's columns; then `tables` has that table's keys, and last the merged one. */
  function collect(lists, tables) {
    const sides = identified(lists);
    const path = (key, side) => (tables ? `${tables[side]}.${key}` : key);
    for (const id of sides[0].keys()) {
      const versions = sides.map((side) => side.get(id));
      if (!versions.every(Boolean)) continue;
      const keys = versions.map(({ key }) => key);
      const [old, my, their] = keys;
      const merged = my === old ? their : their === old ? my : winning(my, their);
      const isSole = (key, side) => lists[side].filter((other) => other.key === key).length === 1;
      if (keys.some((key) => key !== merged) && /^\w+$/.test(merged) && keys.every(isSole)) keys.forEach((key, side) => renames[side].set(path(key, side), path(merged, 3)));
      if (versions.every(({ columns }) => columns)) collect(versions.map(({ columns }) => columns), [...keys, merged]);
    }
  }
  collect(docs.map((doc) => fieldsOf(doc.groups)));
  if (!renames[0].size) return docs;
  return docs.map((doc, side) => {
    const copy = structuredClone(doc);
    const blocks = [...copy.groups, ...fieldsOf(copy.groups)];
    renameInFormulas([...blocks, ...stepsOf(copy)], renames[side]);
    for (const condition of allConditionsIn(blocks)) condition.field = renames[side].get(condition.field) ?? condition.field;
    return copy;
  });
}

/** Each list as a Map by id. An author can change an item's key, or give two items one key, so its label tells too. */
function identified([old, ...sides]) {
  const signs = [(item) => JSON.stringify([keyOf(item), item.label]), keyOf, (item) => item.label];
  const oldIds = old.map((item, index) => `old ${index}`);
  function idsOf(items) {
    const [ids, taken] = [items.map(() => undefined), new Set()];
    for (const signOf of signs) {
      const free = new Map(old.map((item, index) => [signOf(item), oldIds[index]]).filter(([sign, id]) => sign !== undefined && !taken.has(id)));
      items.forEach((item, index) => {
        const id = free.get(signOf(item));
        if (id && !ids[index] && !taken.has(id)) taken.add((ids[index] = id));
      });
    }
    return ids.map((id, index) => {
      let fresh = `new ${keyOf(items[index])}`;
      while (taken.has(fresh)) fresh += " again";
      taken.add(id ?? fresh);
      return id ?? fresh;
    });
  }
  const byId = (items, ids) => new Map(items.map((item, index) => [ids[index], item]));
  return [byId(old, oldIds), ...sides.map((items) => byId(items, idsOf(items)))];
}

/** `base` with those changes of `sent` that `theirs` has: what a save that got no reply turns out to have done. */
export function withArrived(base, sent, theirs) {
  const withMissing = merge(theirs, sent, base, "mine").merged;
  return merge(withMissing, sent, base, "theirs").merged;
}
