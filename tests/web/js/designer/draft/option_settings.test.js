import assert from "node:assert/strict";
import { test } from "node:test";

import { optionKeeper } from "#web/designer/draft/option_settings.js";
import { optionsFrom } from "#web/lib/console/options/text.js";
import "../../catalogue.js";

const showIf = { formula: "TRUE" };

function question(correct) {
  const field = { correct, points: 2, options: [{ value: "a", label: "A", score: 1 }, { value: "b", label: "B", score: 0, showIf }, { value: "c", label: "C" }] };
  const keep = optionKeeper(field);
  function paste(lines) {
    field.options.splice(0, Infinity, ...optionsFrom(lines, field.options));
    keep();
  }
  return { field, keep, paste };
}

test("the right answer follows a value that is typed through another option's", () => {
  const { field, keep } = question("b");
  for (const value of ["", "a", "ab"]) {
    field.options[1].value = value;
    keep();
  }

  assert.equal(field.correct, "ab");
});

test("it stays when another option's value is typed through its own", () => {
  const { field, keep } = question("b");
  for (const value of ["b", "bb"]) {
    field.options[0].value = value;
    keep();
  }

  assert.equal(field.correct, "b");
});

test("a removed option is no longer right, and the points go with the last", () => {
  const { field, paste } = question(["a", "b"]);
  paste("B\nC");
  assert.deepEqual([field.correct, field.options.map(({ score }) => score)], [["b"], [0, undefined]]);

  paste("C");
  assert.deepEqual(field, { options: [{ value: "c", label: "C" }] });
});

test("lines that are moved, reworded in place or given a value keep their scores and conditions", () => {
  const { field, paste } = question(["a", "b"]);
  paste("C\nBee\nA\tfirst");

  const [, reworded, revalued] = field.options;
  assert.deepEqual([reworded.score, reworded.showIf, revalued.score], [0, showIf, 1]);
  assert.deepEqual(field.correct, ["first", reworded.value]);
});
