import "../../catalogue.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { filtersBehind } from "#web/results/pivot/behind.js";

const FIELDS = Object.entries({ $subjectId: ["eq"], $submitTime: ["range"], tags: ["eq", "in"], born: ["range"] }).map(([key, ops]) => ({ key, ops }));
const behind = (query, ...values) => filtersBehind({ filters: [], measure: {}, ...query }, FIELDS, ...values.map((value) => ({ value })));

test("a pupil's day takes the place of the week, and a measure needs its value", () => {
  const query = { rows: "$subject", columns: "$day", filters: [{ field: "$submitTime", op: "range", from: "weekStart" }], measure: { field: "heat" } };
  assert.deepEqual(behind(query, 7, "2027-03-01"), [
    { field: "$subjectId", op: "eq", value: 7 },
    { field: "$submitTime", op: "range", from: "2027-03-01", to: "2027-03-01" },
    { field: "heat", op: "filled" },
  ]);
});

test("an option joins a filter on the same question, and no value is asked for as such", () => {
  const filters = [{ field: "tags", op: "eq", value: "a" }];
  assert.deepEqual(behind({ rows: "tags", columns: "born", filters }, "b", null), [...filters, { field: "tags", op: "eq", value: "b" }, { field: "born", op: "empty" }]);
  assert.deepEqual(behind({ rows: "tags", filters }, "a"), filters);
});

test("what the table cannot be filtered by leads nowhere", () => {
  assert.equal(behind({ rows: "$subjectClass" }, "1"), null);
});
