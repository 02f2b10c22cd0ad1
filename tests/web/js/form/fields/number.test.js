import assert from "node:assert/strict";
import { test } from "node:test";

import { parseNumber } from "#web/form/fields/number.js";

test("a number is read as typed on any keyboard", () => {
  const typed = { " 12 ": 12, "１２。５": 12.5, "−3": -3, "+.5": 0.5, "7.": 7, "1,234,567.5": 1234567.5, "007": 7 };

  for (const [text, number] of Object.entries(typed)) assert.equal(parseNumber(text), number, text);
});

test("what is no number stays as typed", () => {
  for (const text of ["-", ".", "1,5", "1e3", "0x10", "1.2.3", "十二"]) assert.equal(parseNumber(text), text);
});

test("a number that would lose digits stays as typed", () => {
  assert.equal(parseNumber("123456789012345"), 123456789012345);
  assert.equal(parseNumber("1.50000000000000000"), 1.5);
  assert.equal(parseNumber("1234567890123456"), "1234567890123456");
});

test("a blank box has no value", () => {
  assert.equal(parseNumber("  "), undefined);
});
