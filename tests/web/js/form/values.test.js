import assert from "node:assert/strict";
import { test } from "node:test";

import { defaultsOf, isEmpty } from "#web/form/values.js";
import { field, group } from "../factories.js";

test("0 and false are answers", () => {
  for (const value of [0, false, " ", [0], { row: "good" }]) assert.equal(isEmpty(value), false, JSON.stringify(value));
  for (const value of [undefined, null, "", [], {}]) assert.equal(isEmpty(value), true, JSON.stringify(value));
});

test("a form starts with the defaults of all its groups", () => {
  const groups = [group("one", field("a", { default: 0 }), field("b")), group("two", field("c", { default: false }), field("d", { default: [] }))];

  assert.deepEqual(defaultsOf(groups), { a: 0, c: false });
});
