import assert from "node:assert/strict";
import { test } from "node:test";

import { changedParts, changesBetween, docOf } from "#web/designer/draft/diff.js";
import { doc, field, group } from "../../factories.js";

const base = { ...doc(group("main")), settings: { paged: true, oncePer: "day" } };
const edited = { ...doc(group("main", field("a"))), settings: { oncePer: "day", roster: { classes: ["c1"] } } };

test("a doc is a copy of what the author can change in a form", () => {
  const copy = docOf({ ...base, revision: 3 });
  copy.settings.paged = false;

  assert.equal("revision" in copy, false);
  assert.deepEqual([copy.name, base.settings.paged], ["Survey", true]);
});

test("only the parts that differ have changed", () => {
  assert.deepEqual(changedParts(base, edited), ["settings", "groups"]);
  assert.deepEqual(changedParts(base, structuredClone(base)), []);
});

test("each setting is a change of its own, so that a refused one holds up no other", () => {
  const alone = changesBetween(base, edited).map((copy) => {
    const target = structuredClone(base);
    copy(edited, target);
    return target;
  });

  assert.deepEqual(alone, [
    { ...base, groups: edited.groups },
    { ...base, settings: { ...base.settings, roster: { classes: ["c1"] } } },
    { ...base, settings: { oncePer: "day" } },
  ]);
});

test("the changes can be taken back, and later edits leave the base alone", () => {
  const target = structuredClone(edited);
  for (const copy of changesBetween(base, edited)) copy(base, target);

  assert.deepEqual(target, base);
  assert.notEqual(target.groups, base.groups);
});
