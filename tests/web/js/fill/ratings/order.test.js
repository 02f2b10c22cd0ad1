import assert from "node:assert/strict";
import { test } from "node:test";

import { currentOf, leftAfter } from "#web/fill/ratings/order.js";

const targets = [true, false, true, false].map((answered, index) => ({ userId: index + 1, answered }));

test("the teacher in the address stays, even once rated; any other id gives the first who is left", () => {
  assert.deepEqual([3, 4, 0, 99].map((named) => currentOf(targets, named).userId), [3, 4, 2, 2]);
});

test("a teacher who was skipped comes last, and the current one not again", () => {
  assert.deepEqual(leftAfter(targets, targets[2]).map(({ userId }) => userId), [4, 2]);
  assert.deepEqual(leftAfter(targets, targets[3]).map(({ userId }) => userId), [2]);
});
