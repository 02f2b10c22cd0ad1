import "../../catalogue.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { chartOf } from "#web/results/pivot/series.js";
import { coversEveryone, hasGaps, viewOf } from "#web/results/pivot/view.js";

const line = (value, numbers) => {
  const given = numbers.filter((number) => number !== null);
  return { value, label: value, detail: "", total: given.length ? Math.max(...given) : null, count: given.length || null };
};
const turned = (grid) => grid[0].map((_, index) => grid.map((row) => row[index]));

function pivotOf(rows, columns, cells) {
  const counts = cells.map((row) => row.map((cell) => (cell === null ? null : 1)));
  return { rows: rows.map((value, index) => line(value, cells[index])), columns: columns.map((value, index) => line(value, turned(cells)[index])), cells, counts };
}

const [PUPILS, DAYS] = [["Ann", "Bo", "Cy"], ["2027-03-01", "2027-03-02", "2027-03-03"]];
const CELLS = [[36.5, null, 37.2], [36.4, null, null], [36.6, null, 37.3]];
const CHECK = { rows: "$subject", gaps: true, isOfEveryone: true, threshold: 37.3, today: "2027-03-03" };
const week = (more) => viewOf(pivotOf(PUPILS, DAYS, CELLS), { ...CHECK, ...more });
const names = (view) => view.days.map((day) => [day.gap, day.marked].map((people) => people.map(({ label }) => label).join()));

test("a gap and a value at the threshold are flagged, but not a past day that nobody answered", () => {
  assert.deepEqual(names(week()), [["", ""], ["", ""], ["Bo", "Cy"]]);
  assert.deepEqual(week({ onlyFlagged: true }).rowOrder, [1, 2]);
  assert.deepEqual(names(week({ today: "2027-03-02" }))[1], ["Ann,Bo,Cy", ""]);
});

test("for one class or one pupil, a weekday without answers is a gap, and a weekend is not", () => {
  const days = ["2027-02-26", "2027-02-27", "2027-02-28", "2027-03-01"];
  const view = viewOf(pivotOf(["Ann"], days, [[null, null, null, null]]), { ...CHECK, isOfEveryone: false });
  assert.deepEqual(days.map((_, column) => view.flag(0, column)), ["gap", null, null, "gap"]);
});

test("a teacher's scope, or a filter on people, does not cover everyone", () => {
  const covers = (scope, field) => coversEveryone({ scopes: [scope] }, { filters: [{ field }] });
  assert.deepEqual([covers("ALL", "$submitTime"), covers("ALL", "$subjectId"), covers("TEACHING_CLASS", "$submitTime")], [true, false, false]);
});

test("with the days as rows, the same people are flagged and kept", () => {
  const view = viewOf(pivotOf(DAYS, PUPILS, turned(CELLS)), { ...CHECK, rows: "$day", onlyFlagged: true });
  assert.deepEqual([names(view), view.rowOrder, view.columnOrder], [names(week()), [0, 1, 2], [1, 2]]);
});

test("an answer without the number is no gap", () => {
  const pivot = pivotOf(PUPILS, DAYS, CELLS);
  pivot.counts[1][2] = 0;
  assert.equal(viewOf(pivot, CHECK).flag(1, 2), null);
});

test("an empty cell is a gap only on a daily form, under filters that keep all of a person's answers", () => {
  const [daily, sides] = [{ settings: { oncePer: "day" } }, { rows: "$subject", columns: "$day" }];
  assert.ok(hasGaps(daily, sides, { filters: [{ field: "$submitTime" }, { field: "$subjectClass" }] }));
  assert.ok(!hasGaps(daily, sides, { filters: [{ field: "unwell" }] }));
  assert.ok(!hasGaps(daily, sides, { filters: [], status: "done" }));
  assert.ok(!hasGaps({ settings: { oncePer: "week" } }, sides, { filters: [] }));
});

test("rows sort by a total or a column, and are found by name", () => {
  const order = (sort, more) => week({ sort, ...more }).rowOrder;
  assert.deepEqual([order("-total"), order("total"), order("7")], [[2, 0, 1], [1, 0, 2], [0, 1, 2]]);
  assert.deepEqual([order("-2"), order("2")], [[2, 1, 0], [0, 2, 1]]);
  assert.deepEqual(order("", { find: " bo" }), [1]);
});

test("the chart stacks only what adds up, and puts days along its foot", () => {
  const chart = (columns, op) => chartOf(week({ gaps: false }), { rows: "$subject", columns, measure: { op } }, "All");
  assert.deepEqual([chart("size", "count"), chart("size", "mean")].map(({ kind, stacked }) => [kind, stacked]), [["bars", true], ["bars", false]]);
  const { kind, labels, series } = chart("$day", "mean");
  assert.deepEqual([kind, labels, series[1]], ["lines", DAYS, { label: "Bo", numbers: CELLS[1] }]);
  assert.deepEqual(chartOf(week(), {}).series.map(({ numbers }) => numbers), [[0, 0, 1], [0, 0, 1]]);
});
