import assert from "node:assert/strict";
import { test } from "node:test";

import { matching } from "#web/lib/search.js";

const options = ["Grade 1 Class A", "Grade 2 Class A", "三年级（２）班"].map((label) => ({ label }));
const found = (keyword) => matching(options, keyword).map(({ label }) => label);

test("a label must hold every word, in any order and case", () => {
  assert.deepEqual(found("CLASS 1"), ["Grade 1 Class A"]);
  assert.deepEqual(found("class 3"), []);
});

test("full-width and ASCII characters find each other", () => {
  assert.deepEqual(found("(2)"), ["三年级（２）班"]);
  assert.deepEqual(found("ｇｒａｄｅ ２"), ["Grade 2 Class A"]);
});

test("no keyword finds everything", () => {
  assert.deepEqual(matching(options, ""), options);
});
