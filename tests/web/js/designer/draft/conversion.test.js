import assert from "node:assert/strict";
import { test } from "node:test";

import { converted } from "#web/designer/draft/conversion.js";

const type = (label, kind, settings, more) => ({ label, kind, settings: ["key", "type", "required", ...settings], ...more });
const TYPES = {
  text: type("Short text", "text", ["maxLength", "pattern"]),
  textarea: type("Long text", "text", ["maxLength"]),
  radio: type("Single choice", "choice", ["options"]),
  multiselect: type("Multiple choice", "choices", ["options", "maxItems"]),
  ranking: type("Ranking", "ranking", ["options", "maxItems"]),
  cascade: type("Cascade", "path", ["options"], { tree: true }),
};
const as = (name, field, more) => converted({ key: "old", label: "Mine", ...field }, { key: "new", type: name, ...more }, TYPES);
const seated = [{ value: "x", label: "X", quota: 5 }];

test("within one kind of value, a field keeps its key and the settings that the new type has", () => {
  assert.deepEqual(as("textarea", { type: "text", maxLength: 9, pattern: "a" }), { key: "old", type: "textarea", label: "Mine", maxLength: 9 });
});

test("another kind of value gets a new key and no limits, so that earlier answers keep their meaning", () => {
  assert.deepEqual(as("ranking", { type: "multiselect", required: true, maxItems: 2 }), { key: "new", type: "ranking", label: "Mine", required: true });
});

test("options come along, with their seats if the new type has seats", () => {
  assert.deepEqual(as("multiselect", { type: "radio", options: seated }).options, seated);
  assert.deepEqual(as("ranking", { type: "radio", options: seated }).options, [{ value: "x", label: "X" }]);
  assert.equal(as("ranking", { type: "radio", options: "dict:clubs" }).options, "dict:clubs");
});

test("a list of options does not become a tree, nor a tree a list", () => {
  assert.deepEqual(as("cascade", { type: "radio", options: seated }, { options: [] }).options, []);
  assert.deepEqual(as("radio", { type: "cascade", options: seated }, { options: [] }).options, []);
});

test("a label that is still the type's name follows the type", () => {
  assert.equal(as("radio", { type: "text", label: "Short text" }).label, "Single choice");
});

test("one right option, its points and the options' scores go from a single choice to a multiple one", () => {
  const options = [{ value: "x", label: "X", score: 2 }];
  const { correct, points, options: kept } = as("multiselect", { type: "radio", options, correct: "x", points: 5 });

  assert.deepEqual([correct, points, kept], [["x"], 5, options]);
  assert.equal(as("radio", { type: "multiselect", options, correct: ["x", "y"] }).correct, undefined);
});
