import assert from "node:assert/strict";
import { test } from "node:test";

import { deepEqual } from "#web/lib/console/equality.js";

test("neither the order of keys nor an undefined value counts", () => {
  assert.ok(deepEqual({ a: [{ b: 1, c: 2 }], d: undefined }, { a: [{ c: 2, b: 1 }] }));
});

test("any other difference counts, from either side", () => {
  const pairs = [[[1, 2], [2, 1]], [[1], [1, 2]], [[], {}], [null, {}], [0, false], [1, "1"], [{ a: null }, {}], [{ a: { b: 1 } }, { a: { b: 2 } }]];

  for (const [one, other] of pairs) assert.ok(!deepEqual(one, other) && !deepEqual(other, one), JSON.stringify([one, other]));
});
