import assert from "node:assert/strict";
import { test } from "node:test";

import { vocabulary } from "#web/designer/formulas/vocabulary.js";
import "../../catalogue.js";
import { field } from "../../factories.js";

const options = (...labels) => labels.map((label, index) => ({ value: `o${index}`, label }));
const fields = [
  field("h", { label: "身高" }),
  field("h2", { label: "身高" }),
  field("odd", { label: 'a {"b"}\n“c”' }),
  field("swap", { label: "h" }),
  field("size", { label: "尺码", options: options("小", '大"号', "同", "同", "o0") }),
  field("grid", { label: "评价", rows: [{ value: "r", label: "语速" }], options: options("好") }),
  field("t", { label: "订单", columns: [field("n", { label: "数量" })] }),
];
const words = vocabulary(fields);

for (const [name, stored, shown] of [
  ["questions, columns and facts", "{h} + SUM({t.n}) & {$name}", "{身高} + SUM({订单.数量}) & {Pupil's name}"],
  ["two questions with one label", "{h2} - {h}", "{身高 (2)} - {身高}"],
  ["a label with braces and quotes", "{odd}", "{a 'b' 'c'}"],
  ["a label that is another's key", "{swap} + {h}", "{h} + {身高}"],
  ["options on either side", 'OR({size} = "o1", "o1" <> {size})', 'OR({尺码} = "大""号", "大""号" <> {尺码})'],
  ["a matrix's pair", 'HAS({grid}, "r/o0")', 'HAS({评价}, "语速/好")'],
  ["options whose label could mean another", 'OR({size} = "o2", {size} = "o4")', 'OR({尺码} = "o2", {尺码} = "o4")'],
  ["text that is no option", 'IF(TRUE, {size}, "o1") & "{h}"', 'IF(TRUE, {尺码}, "o1") & "{h}"'],
  ["half a formula", '{h} + {身 & "{h}', '{身高} + {身 & "{h}'],
]) {
  test(`it reads and writes ${name}`, () => assert.deepEqual([words.shown(stored), words.stored(shown)], [shown, stored]));
}

test("keys, and the punctuation of a Chinese keyboard, can be typed too", () => {
  assert.equal(words.stored("｛身高｝＋{h2}＆（{尺码}＝“小”）"), '{h}＋{h2}＆（{size}＝"o0"）');
});

test("a check calls its own field by a name that outlives its label", () => {
  assert.equal(vocabulary(fields, fields[0]).shown("{h} > {h2}"), "{This answer} > {身高}");
});

test("the server's position is found among the labels", () => {
  const formula = '"😀" & {t.n} + SUMM(';

  assert.deepEqual([7, 15, 20].map((position) => words.split(formula, position)), [
    ['"😀" & ', "{订单.数量}", " + SUMM("],
    ['"😀" & {订单.数量} + ', "SUMM", "("],
    ['"😀" & {订单.数量} + SUMM(', "", ""],
  ]);
});
