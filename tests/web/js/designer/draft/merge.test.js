import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { merge } from "#web/designer/draft/merge.js";
import { doc, field, group, outline, when } from "../../factories.js";

/** The doc that has this outline. */
const outlined = (text) => doc(...text.split("|").map((keys, index) => group(`g${index}`, ...keys.split(" ").filter(Boolean).map((key) => field(key)))));
const only = (more) => doc(group("g0", field("a", more)));

describe("changes to different things are all kept:", () => {
  const cases = [
    // name, base, mine, theirs, merged
    ["both add", "a b", "a x b", "a b y", "a x b y"],
    ["both add at one place", "a", "a x", "a y", "a x y"],
    ["I add at the top", "a", "x a", "a y", "x a y"],
    ["I remove and they add after it", "a b c", "a c", "a b y c", "a y c"],
    ["both remove", "a b c", "b c", "a b", "b"],
    ["I reorder and they add", "a b c", "c a b", "a y b c", "c a y b"],
    ["they reorder and I add", "a b c", "a x b c", "c a b", "c a x b"],
    ["I move to another group and they add", "a b | c", "a | b c", "a b | c y", "a | b c y"],
    ["both make the same move", "a b | c", "a x | b c", "a | b c", "a x | b c"],
  ];
  for (const [name, base, mine, theirs, merged] of cases) {
    test(name, () => assert.deepEqual(merge(...[base, mine, theirs].map(outlined)), { merged: outlined(merged), clashes: [] }));
  }

  test("different settings of one field", () => {
    const outcome = merge(only({ help: "old" }), only({}), only({ help: "old", required: true }));

    assert.deepEqual(outcome, { merged: only({ required: true }), clashes: [] });
  });

  test("different options of one field", () => {
    const offering = (...labels) => only({ options: labels.map((label, index) => ({ value: `o${index}`, label })) });

    assert.deepEqual(merge(offering("A", "B"), offering("My A", "B"), offering("A", "Their B")).merged, offering("My A", "Their B"));
  });
});

describe("the winner decides, and the clash is listed, when", () => {
  function assertClash(base, mine, theirs, label) {
    assert.deepEqual(merge(base, mine, theirs, "mine"), { merged: mine, clashes: [label] });
    assert.deepEqual(merge(base, mine, theirs, "theirs"), { merged: theirs, clashes: [label] });
    assert.deepEqual(merge(base, mine, theirs).clashes, [label]);
  }

  test("both reword a field, which is listed by its old label", () => {
    assertClash(only({ label: "Age" }), only({ label: "Mine" }), only({ label: "Theirs" }), "Age");
  });

  test("one removes a field that the other changes", () => {
    assertClash(only({}), outlined(""), only({ required: true }), "a");
  });

  test("both change a list of plain values", () => {
    const [base, mine, theirs] = [["STUDENT"], ["PARENT"], ["STUDENT", "TEACHER"]].map((audience) => ({ ...doc(), audience }));

    assertClash(base, mine, theirs, "");
  });

  test("both change a field's conditions", () => {
    const comparing = (...values) => only({ showIf: { all: values.map((value) => ({ field: "x", op: "ne", value })) } });

    assertClash(comparing("1"), comparing("1", "2"), comparing("1", "3"), "a");
  });

  test("one adds a condition and the other turns all into any", () => {
    assertClash(only({ showIf: when("x", "y") }), only({ showIf: when("x", "y", "z") }), only({ showIf: { any: when("x", "y").all } }), "a");
  });

  test("both move a field, to different groups", () => {
    assertClash(outlined("a | b | c"), outlined(" | b a | c"), outlined(" | b | c a"), "a");
  });

  test("one moves a field to another group and the other changes it", () => {
    const theirs = outlined("a | b");
    theirs.groups[0].fields[0].required = true;

    assertClash(outlined("a | b"), outlined(" | a b"), theirs, "a");
  });
});

test("the loser of a clash keeps their other changes", () => {
  const { merged } = merge(only({}), only({ label: "Mine", required: true }), only({ label: "Theirs" }), "theirs");

  assert.deepEqual(merged, only({ label: "Theirs", required: true }));
});

test("two fields that I have given one key are both kept, for me to mend", () => {
  const { merged, clashes } = merge(outlined("a | b"), outlined("a | a"), outlined("a y | b"));

  assert.deepEqual([outline(merged), clashes], ["a y | a", []]);
});

test("merging changes none of the three docs", () => {
  const outlines = ["a | b | c", "x | b a | c", " | b | c a"];
  const docs = outlines.map(outlined);

  merge(...docs, "mine");

  assert.deepEqual(docs, outlines.map(outlined));
});
