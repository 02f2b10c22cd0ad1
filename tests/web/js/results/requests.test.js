import "../catalogue.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { periodOf, stateIn, waitedText, withState } from "#web/results/requests.js";

const field = (key, type = "date", more = {}) => ({ key, type, searchable: true, ...more });
const period = (...fields) => periodOf(fields)?.map(({ key }) => key);

test("a period is the only two dates that a reader can search", () => {
  assert.deepEqual(period(field("applied", "date", { searchable: false }), field("from", "datetime"), field("to")), ["from", "to"]);
  assert.equal(period(field("applied"), field("from"), field("to")), undefined);
  assert.deepEqual(period(field("from"), field("note", "text"), field("to")), ["from", "to"]);
  assert.equal(period(field("from"), field("to", "date", { searchable: false })), undefined);
  assert.equal(period(field("from"), field("to", "date", { sensitive: true })), undefined);
});

test("a tab replaces the state and keeps the other filters", () => {
  const [other, several] = [{ field: "kind", op: "eq", value: "a" }, { field: "$reviewState", op: "in", values: ["waiting", "returned"] }];

  assert.equal(stateIn([other, several]), null);
  assert.equal(stateIn(withState([other, several], "approved")), "approved");
  assert.deepEqual(withState([other, several], ""), [other]);
});

test("a wait is rounded down, and a slow clock makes none negative", () => {
  globalThis.window.django.ngettext = (one, many, count) => (count === 1 ? one : many);
  const after = (hours) => waitedText("2026-03-02T09:00:00+08:00", Date.parse("2026-03-02T01:00:00Z") + hours * 3_600_000);

  assert.deepEqual([-1, 0.9, 23.9, 24, 71].map(after), ["Under an hour", "Under an hour", "23 hours", "1 day", "2 days"]);
});
