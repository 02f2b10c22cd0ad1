import assert from "node:assert/strict";
import { test } from "node:test";

import "../catalogue.js";
import { countOf, depthOf, itemsFrom, itemText, seemsToHaveLevels } from "#web/dictionaries/item_text.js";

const read = (text, known = []) => itemsFrom(text, known, seemsToHaveLevels(text));

test("a second column is a level only where the first one repeats or is left out", () => {
  const texts = ["G1\tA\nG1\tB", "G1\tA\n\tB", "G1 > A", "East\te\nWest\tw", "East\te\nEast\te", ">60\n>70\nage>18"];

  assert.deepEqual(texts.map(seemsToHaveLevels), [true, true, true, false, false, false]);
});

test("merged cells repeat the line above", () => {
  const items = read("G1\tA\tx\n\t\ty\n\tB\t\nG2\tA\t");

  assert.equal(itemText(items), "G1 > A > x\nG1 > A > y\nG1 > B\nG2 > A");
  assert.deepEqual([countOf(items), depthOf(items)], [7, 3]);
});

test("a mark disables an item, and taking it away offers the same item again", () => {
  const [flat] = read("East（停用）\te");
  const tree = read("G1 (disabled) > A\nG1 > B");

  assert.deepEqual(flat, { value: "e", label: "East", disabled: true });
  assert.deepEqual(read("East", [flat]), [{ value: "e", label: "East" }]);
  assert.equal(itemText(tree), "G1 (disabled) > A\nG1 (disabled) > B");
  assert.deepEqual(read("G1 > A\nG1 > B", tree), [{ value: tree[0].value, label: "G1", children: tree[0].children }]);
});

test("text that is left as it is changes nothing, whatever the labels hold", () => {
  const flat = [{ value: "a", label: ">60", disabled: true }, { value: "b", label: "Old (disabled)" }];

  for (const items of [flat, [{ value: "g", label: "G1", children: flat }]]) assert.deepEqual(read(itemText(items), items), items);
});
