import assert from "node:assert/strict";
import { test } from "node:test";
import { contentsOf, isSameView, parametersOf } from "../../../../web/static/web/results/filters/view_contents.js";

const club = { field: "club", op: "in", values: ["a"] };

test("a view holds what the page shows, and not where it is", () => {
  const view = contentsOf({ form: "f", answer: "a", size: "50", filters: JSON.stringify([club]), order: "asc", show: "$answerNo,club" });

  assert.deepEqual(view, { filters: [club], layout: { order: "asc", show: ["$answerNo", "club"] } });
  assert.ok(isSameView(contentsOf(parametersOf(view)), view));
});

test("opening a view clears what it lacks", () => {
  const { rows, ...others } = parametersOf({ filters: [], layout: { rows: "$day" } });

  assert.equal(rows, "$day");
  assert.deepEqual(others, { filters: null, status: null, order: null, show: null, columns: null, op: null, field: null, sort: null, mark: null, only: null });
});

test("a filter without its value is never dropped", () => {
  const view = contentsOf({ filters: JSON.stringify([{ field: "health", ref: "k3" }]) });

  assert.deepEqual(view.filters, [{ field: "health" }]);
  assert.deepEqual(JSON.parse(parametersOf(view).filters), [{ field: "health", ref: "view" }]);
  assert.equal(contentsOf({ filters: '[{"fie' }).filters.length, 1);
});
