import assert from "node:assert/strict";
import { test } from "node:test";

import { conditionsOf, EMPTY, firstCondition, modeOf, setConditions, testOf, withTest } from "#web/designer/draft/conditions.js";
import { field, when } from "../../factories.js";

test("a block has conditions of one mode, or no showIf at all", () => {
  const block = field("b", { showIf: when("a") });
  const conditions = when("a", "x").all;

  setConditions(block, "any", conditions);
  assert.deepEqual([block.showIf, modeOf(block), conditionsOf(block)], [{ any: conditions }, "any", conditions]);

  setConditions(block, "any", []);
  assert.deepEqual([block, modeOf(block), conditionsOf(block)], [field("b"), "all", []]);
});

test("a new condition compares with the first option", () => {
  const choice = field("a", { options: [{ value: "x" }, { value: "y" }] });

  assert.deepEqual(firstCondition(choice, ["eq", "filled"]), { field: "a", op: "eq", value: "x" });
});

test("a new condition asks for any answer where it has no option to compare with", () => {
  const filled = { field: "a", op: "filled" };

  for (const options of [undefined, [], "dict:grades"]) assert.deepEqual(firstCondition(field("a", { options }), ["eq", "filled"]), filled);
  assert.deepEqual(firstCondition(field("a", { options: [{ value: "x" }] }), ["filled"]), filled);
});

test("another test keeps as much of the value as it takes", () => {
  const cases = [
    [{ op: "eq", value: "x" }, "ne", { op: "ne", value: "x" }],
    [{ op: "eq", value: 0 }, "in", { op: "in", value: [0] }],
    [{ op: "eq", value: false }, "ne", { op: "ne", value: false }],
    [{ op: "eq" }, "in", { op: "in", value: [] }],
    [{ op: "in", value: ["x", "y"] }, "eq", { op: "eq", value: "x" }],
    [{ op: "eq", value: "x" }, "filled", { op: "filled" }],
    [{ op: "eq", value: "x" }, EMPTY, { op: "filled", value: false }],
    [{ op: "filled", value: false }, "eq", { op: "eq", value: undefined }],
  ];

  for (const [before, chosen, after] of cases) {
    const changed = withTest({ field: "a", ...before }, chosen);
    assert.deepEqual(changed, { field: "a", ...after });
    assert.equal(testOf(changed), chosen);
  }
});
