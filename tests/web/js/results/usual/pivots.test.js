import "../../catalogue.js";

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { THIS_WEEK, thresholdOf, usualPivots } from "#web/results/usual/pivots.js";

const formOf = (groups, settings = {}) => ({ groups, settings, audiences: ["PARENT"], anonymous: Boolean(settings.anonymous), fields: groups.flatMap(({ fields }) => fields) });

function preset(code) {
  const text = readFileSync(new URL(`../../../../../forms_app/presets/${code}.json`, import.meta.url), "utf8");
  const { groups, settings } = JSON.parse(text, (key, value) => value?.en ?? value);
  return formOf(groups, settings);
}

function offered(form, columns = ["$subjectClass", "$subject", "$day"]) {
  const ofTypes = (...types) => form.fields.filter(({ type, searchable }) => searchable && types.includes(type)).map(({ key, label, type }) => ({ key, label, type, ready: true }));
  const dimensions = [...columns.map((key) => ({ key, type: null, ready: true })), ...ofTypes("radio", "select", "multiselect", "switch", "rating")];
  return usualPivots(form, { dimensions, measures: ofTypes("number", "rating", "computed") });
}

const field = (key, type, more) => ({ key, label: key, type, searchable: true, ...more });

test("a uniform order starts with the sizes of those who order, and sums each garment by size", () => {
  const [sizes, summer, ...others] = offered(preset("uniform-order"));
  const filters = [{ field: "orders", op: "eq", value: true }];
  assert.deepEqual(sizes, { name: "Size by class", parameters: { rows: "$subjectClass", columns: "size", filters } });
  assert.deepEqual(summer.parameters, { ...sizes.parameters, op: "sum", field: "summer" });
  assert.equal(others.find(({ parameters }) => parameters.field === "total").parameters.op, "sum");
});

test("sizes in several questions get a pivot each", () => {
  const form = formOf([{ fields: ["shirt", "trousers"].map((key) => field(key, "select", { options: [{}, {}] })) }]);
  assert.deepEqual(offered(form).map(({ name }) => name), ["shirt by class", "trousers by class"]);
  assert.deepEqual(offered({ ...form, audiences: ["TEACHER"] }), []);
  assert.deepEqual(offered({ ...form, audiences: ["TEACHER"] }, ["$subjectClass", "$school"])[0].name, "shirt by school");
});

test("the morning check starts with this week, unless one may not see names", () => {
  const form = preset("health-check");
  assert.deepEqual(offered(form)[0].parameters, { rows: "$subject", columns: "$day", op: "max", field: "temperature", filters: [THIS_WEEK] });
  assert.ok(offered(form, ["$subjectClass", "$day"]).every(({ parameters }) => parameters.rows === "$subjectClass"));
});

test("marks start with the mean of their total, and feedback with the teachers", () => {
  assert.deepEqual(offered(preset("marks"))[0].parameters, { rows: "$subjectClass", op: "mean", field: "total" });
  const feedback = preset("teaching-feedback");
  assert.deepEqual(offered(feedback, ["$target", "$subjectClass"])[0].parameters, { rows: "$target", op: "mean", field: "overall", sort: "-total" });
});

test("no link searches a sensitive question, or filters an anonymous form", () => {
  const showIf = { all: [{ field: "ill", op: "eq", value: true }] };
  const fields = (sensitive) => [field("ill", "switch", { sensitive }), field("meal", "radio", { showIf, options: [{}] })];
  assert.deepEqual(offered(formOf([{ fields: fields(true) }])).map(({ parameters }) => parameters), [{ rows: "$subjectClass", columns: "meal", filters: [] }]);
  assert.deepEqual(offered(formOf([{ fields: fields(false) }], { anonymous: true }))[0].parameters.filters, []);
});

test("the threshold is the first value that can be entered above the form's own limit", () => {
  const above = (value, decimals) => thresholdOf(formOf([{ fields: [field("n", "number", { decimals }), { showIf: { any: [{ field: "n", op: "gt", value }] } }] }]), "n");
  assert.equal(thresholdOf(preset("health-check"), "temperature"), 37.3);
  assert.deepEqual([above(1.15, 2), above(5, 0), above(5.5, 0), above(37.2)], [1.16, 6, 6, 37.3]);
  assert.equal(thresholdOf(preset("marks"), "math"), null);
});
