import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { merge } from "#web/designer/draft/merge.js";
import { adopt, allFields, draft, edited, undo } from "#web/designer/draft/state.js";
import { conditionIn, formulaOf, nextKind, orphans, stepsOf } from "#web/designer/draft/steps.js";
import { duplicate, remove, renameKey } from "#web/designer/draft/structure.js";
import "../../catalogue.js";
import { doc, field, group } from "../../factories.js";

const teacher = { name: "Teacher", by: "classTeacher" };
const head = { name: "Head", by: "gradeHead", if: "{days} > 3" };
const worker = { name: "Worker", by: "assignee" };
const withSteps = (...steps) => structuredClone({ ...doc(group("one", field("days"), field("why"))), settings: { steps } });

beforeEach(() => adopt(withSteps(teacher, head)));

test("a condition follows a new key, and undo takes both back", () => {
  renameKey(allFields()[0], "length");
  edited();
  assert.equal(stepsOf(draft.doc)[1].if, "{length} > 3");

  undo();
  assert.deepEqual(draft.doc, withSteps(teacher, head));
});

test("a condition stays with a question that is duplicated, and goes with one that is deleted", () => {
  duplicate(allFields()[0]);
  remove(allFields()[1]);
  assert.deepEqual(stepsOf(draft.doc), [teacher, head]);

  remove(allFields()[0]);
  assert.deepEqual(stepsOf(draft.doc), [teacher, { name: "Head", by: "gradeHead" }]);
});

test("a step that I add follows the key that a colleague has changed", () => {
  const theirs = withSteps(head);
  theirs.groups[0].fields[0].key = "length";
  theirs.settings.steps[0].if = "{length} > 3";

  const { merged, clashes } = merge(withSteps(head), withSteps(head, { ...teacher, if: "{days} > 7" }), theirs);

  assert.deepEqual([clashes, stepsOf(merged).map((step) => step.if)], [[], ["{length} > 3", "{length} > 7"]]);
});

test("two changes to the steps are never mixed", () => {
  const { merged, clashes } = merge(withSteps(teacher), withSteps(teacher, worker), withSteps({ ...teacher, if: "{days} > 1" }), "mine");

  assert.deepEqual([clashes.map(({ name }) => name), stepsOf(merged)], [["steps"], [teacher, worker]]);
});

test("an assignee needs a step before it that is never skipped", () => {
  assert.deepEqual([[teacher, worker, worker], [worker, teacher], [head, worker]].map((steps) => orphans(steps).length), [0, 1, 1]);
});

test("a new step is the usual next one", () => {
  assert.deepEqual([[], [teacher], [teacher, head]].map((steps) => nextKind(steps, true)), ["classTeacher", "gradeHead", "people"]);
  assert.equal(nextKind([], false), "people");
});

test("the pickers read back what they have made", () => {
  const made = [[">=", -1.5], ["=", 'a "3" {b} # @ $&'], ["<>", false], ["has", "x/y"], ["lacks", "TRUE"], ["filled"], ["empty"]];

  for (const [name, value] of made) assert.deepEqual(conditionIn(formulaOf({ key: "q1", test: name, value })), { key: "q1", test: name, value });
  assert.deepEqual(conditionIn("{days}>3"), { key: "days", test: ">", value: 3 });
});

test("any other formula is left to the formula editor", () => {
  for (const formula of ["", "{a} > {b}", "{a} > 3 + 1", "3 < {a}", "{a} > 1 2", "{a} > #", "@ > 1", "AND({a} > 1, {b})", '{a} = "x']) assert.equal(conditionIn(formula), undefined, formula);
});
