// Three-way merging of drafts, so that two people who change different things both keep their work.

import { deepEqual } from "../../lib/console/equality.js";

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const idOf = (item) => item?.key ?? item?.value;

/** Groups, fields and options: lists whose items have an identity. */
const isKeyed = (list) => Array.isArray(list) && list.every((item) => idOf(item)) && new Set(list.map(idOf)).size === list.length;

/**
 * Gives { merged, clashes }. Where both changed one thing, `winner` ("mine" or "theirs") has its way, and the
 * clash is listed by the label of what it is in.
 */
export function merge(base, mine, theirs, winner) {
  const clashes = new Set();

  /** With `whole`, the value is taken from one side and never mixed. */
  function value(old, my, their, within, whole = false) {
    if (deepEqual(my, old)) return their;
    if (deepEqual(their, old) || deepEqual(my, their)) return my;
    const all = [old, my, their];
    const label = old?.label ?? old?.title ?? within;
    if (all.every(isKeyed)) return list(old, my, their, label);
    if (all.every(isRecord) && !whole) {
      // A mixed `showIf` could have both "all" and "any".
      const entries = Object.keys({ ...my, ...their }).map((name) => [name, value(old[name], my[name], their[name], label, name === "showIf")]);
      return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
    }
    clashes.add(label);
    return winner === "mine" ? my : their;
  }

  function list(old, my, their, within) {
    const items = [old, my, their].map((each) => new Map(each.map((item) => [idOf(item), item])));
    const [oldIds, myIds, theirIds] = items.map((byId) => [...byId.keys()]);
    const iReordered = !deepEqual(myIds.filter((id) => items[0].has(id)), oldIds.filter((id) => items[1].has(id)));
    const order = iReordered ? woven(myIds, theirIds) : woven(theirIds, myIds);
    return order.map((id) => value(...items.map((byId) => byId.get(id)), within)).filter(Boolean);
  }

  /** Each group is merged by itself, so a field that one side has moved can come out in two. */
  function withEachFieldOnce(doc) {
    const doubled = base.groups.flatMap(({ fields }) => fields).filter(({ key }) => deepEqual([mine, theirs, doc].map((each) => groupsWith(key, each).length), [1, 1, 2]));
    for (const { label } of doubled) clashes.add(label);
    const homes = new Map(doubled.map(({ key }) => [key, groupsWith(key, winner === "mine" ? mine : theirs)[0]]));
    const belongsIn = (group) => ({ key }) => !homes.has(key) || homes.get(key) === group.key;
    return { ...doc, groups: doc.groups.map((group) => ({ ...group, fields: group.fields.filter(belongsIn(group)) })) };
  }

  return { merged: withEachFieldOnce(value(base, mine, theirs, "")), clashes: [...clashes] };
}

/** The group's key, for each field that has `key`. */
const groupsWith = (key, doc) => doc.groups.flatMap((group) => group.fields.filter((field) => field.key === key).map(() => group.key));

/** `leading` in its order, with what only `other` has put after the neighbour that it has there. */
function woven(leading, other) {
  const followers = new Map([undefined, ...leading].map((id) => [id, []]));
  let anchor;
  for (const id of other) {
    if (followers.has(id)) anchor = id;
    else followers.get(anchor).push(id);
  }
  return [...followers].flatMap(([id, after]) => (id === undefined ? after : [id, ...after]));
}
