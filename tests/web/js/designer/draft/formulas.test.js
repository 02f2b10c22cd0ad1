import assert from "node:assert/strict";
import { beforeEach, describe, test } from "node:test";

import { isTotalScore } from "#web/designer/draft/formulas.js";
import { merge } from "#web/designer/draft/merge.js";
import { adopt, allBlocks, draft, selectBlock, undo } from "#web/designer/draft/state.js";
import { duplicate, remove, removeColumn, renameKey, replaceField } from "#web/designer/draft/structure.js";
import "../../catalogue.js";
import { doc, field, group, when } from "../../factories.js";

const block = (key) => allBlocks().find((each) => each.key === key);
const table = () => field("t", { columns: [field("n"), field("m")] });

beforeEach(() => {
  const option = { value: "x", label: "X", showIf: { formula: "{a} > 1" } };
  const user = field("c", { prefill: "{a}", readOnly: true, check: { formula: "{c} <> {a}" }, options: [option] });
  const sum = field("sum", { formula: 'SUM({a}, ｛ b ｝, {t.n}) & "{a}" & “{a}”' });
  adopt(doc(group("one", field("a"), field("b"), table(), user), { ...group("two", sum), showIf: { formula: "FILLED({a})" } }));
  selectBlock(null);
});

test("every kind of formula follows a new key, and text in quotes does not", () => {
  renameKey(block("a"), "z");

  const { prefill, check, options } = block("c");
  assert.deepEqual([prefill, check.formula, options[0].showIf.formula, block("two").showIf.formula], ["{z}", "{c} <> {z}", "{z} > 1", "FILLED({z})"]);
  assert.equal(block("sum").formula, 'SUM({z}, ｛ b ｝, {t.n}) & "{a}" & “{a}”');
});

test("formulas follow a table's key and a column's", () => {
  const renamed = block("t");
  renameKey(renamed.columns[0], "price", renamed);
  renameKey(renamed, "items");

  assert.match(block("sum").formula, /\{items\.price\}/);
});

test("formulas follow a key that is typed through nothing, a brace and another field's", () => {
  const renamed = block("a");
  for (const key of ["", "}", "b", "bb"]) renameKey(renamed, key);

  assert.match(block("sum").formula, /^SUM\(\{bb\}, ｛ b ｝/);
});

test("two keys can be swapped", () => {
  const [a, b] = [block("a"), block("b")];
  renameKey(a, "b");
  renameKey(b, "a");

  assert.match(block("sum").formula, /^SUM\(\{b\}, \{a\}/);
});

test("formulas follow a change of type that makes a new key", () => {
  replaceField(block("a"), field("n1", { type: "number" }));

  assert.equal(block("c").prefill, "{n1}");
});

test("removing a field drops the rules on it and marks it in a calculation, until one undo", () => {
  const before = structuredClone(draft.doc);
  remove(block("a"));

  assert.deepEqual([block("c"), block("two").showIf], [field("c", { options: [{ value: "x", label: "X" }] }), undefined]);
  assert.match(block("sum").formula, /^SUM\(\{Deleted: a\}, ｛ b ｝/);
  undo();
  assert.deepEqual(draft.doc, before);
});

test("removing a column marks only that column", () => {
  removeColumn(block("t"), block("t").columns[1]);
  assert.match(block("sum").formula, /\{t\.n\}/);

  removeColumn(block("t"), block("t").columns[0]);
  assert.match(block("sum").formula, /\{Deleted: n\}/);
});

test("a duplicate checks itself", () => {
  duplicate(block("c"));

  assert.deepEqual([draft.selected.check.formula, block("c").check.formula], [`{${draft.selected.key}} <> {a}`, "{c} <> {a}"]);
});

test("in the duplicate of a group, formulas and conditions name the copies", () => {
  block("b").showIf = when("a");
  duplicate(block("one"));

  const [a, b, , c] = draft.selected.fields;
  assert.deepEqual([b.showIf, c.prefill, block("c").prefill], [when(a.key), `{${a.key}}`, "{a}"]);
  assert.equal(new Set(allBlocks().map(({ key }) => key)).size, allBlocks().length);
});

test("a total is a SCORE of everything", () => {
  assert.deepEqual(["score（ ） * 2", "SCORE({a})", '"SCORE()"', undefined].map((formula) => isTotalScore({ formula })), [true, false, false, false]);
});

describe("a merge keeps formulas working where", () => {
  const form = (key, column, ...more) => doc(group("g", field(key, { label: "A", columns: [field(column, { label: "N" })] }), ...more));
  const sum = (formula) => field("sum", { formula });

  test("one changes keys and the other writes about them", () => {
    const [base, renamed, written] = [form("a", "n"), form("z", "m"), form("a", "n", sum("SUM({a.n})"), field("x", { showIf: when("a") }))];
    const expected = { merged: form("z", "m", sum("SUM({z.m})"), field("x", { showIf: when("z") })), clashes: [] };

    assert.deepEqual([merge(base, renamed, written), merge(base, written, renamed)], [expected, expected]);
    assert.equal(written.groups[0].fields[1].formula, "SUM({a.n})");
  });

  test("one changes a key and the other edits a formula that names it", () => {
    const outcome = merge(form("a", "n", sum("COUNT({a})")), form("z", "n", sum("COUNT({z})")), form("a", "n", sum("COUNT({a}) + (")));

    assert.deepEqual(outcome, { merged: form("z", "n", sum("COUNT({z}) + (")), clashes: [] });
  });

  test("both change a key, and one has their way", () => {
    const { merged, clashes } = merge(form("a", "n"), form("y", "n", sum("COUNT({y})")), form("z", "n"), "theirs");

    assert.deepEqual([merged, clashes.length], [form("z", "n", sum("COUNT({z})")), 1]);
  });
});

test("an option's simple conditions follow a key, and go with their field", () => {
  const [option] = block("c").options;
  option.showIf = when("b");
  renameKey(block("b"), "z");
  assert.deepEqual(option.showIf, when("z"));

  remove(block("z"));
  assert.equal(option.showIf, undefined);
});
