// A counted pivot as it is shown: its gaps and marked values, and which lines come in what order. Nothing here touches the page.

import { CLASS, DAY, GRADE, SCHOOL, SUBJECT } from "../usual/pivots.js";

export const [GAP, MARKED] = ["gap", "marked"];
export const BY_TOTAL = "total";
/** Under any other filter, an empty cell may be an answer that does not match. */
const KEEP_GAPS_TRUE = ["$submitTime", "$subjectId", CLASS, GRADE, SCHOOL];

/** Whether an empty cell means that someone did not answer that day. */
export function hasGaps(form, { rows, columns }, { filters, status }) {
  const isByDay = [rows, columns].includes(SUBJECT) && [rows, columns].includes(DAY);
  return isByDay && form.settings.oncePer === "day" && !status && filters.every(({ field }) => KEEP_GAPS_TRUE.includes(field));
}

/** Whether the pivot holds all of a day's answers, and not only those of some pupils. */
export const coversEveryone = ({ scopes }, { filters }) => scopes.includes("ALL") && filters.every(({ field }) => field === "$submitTime");

const isWeekend = (day) => [0, 6].includes(new Date(day).getUTCDay());

/**
 * Adds to the reply: `flag(row, column)` by their indexes, `flagOf(number)`, the `days` of a pivot with gaps, and the indexes
 * `rowOrder` and `columnOrder` of the lines to show. `sort` is "total" or a column's index, with "-" before it for the highest first.
 */
export function viewOf(pivot, { rows: rowKey, gaps = false, isOfEveryone = false, threshold = null, onlyFlagged = false, sort = "", find = "", today }) {
  const { rows, columns, cells, counts } = pivot;
  const areRowsDays = rowKey === DAY;
  const [people, days] = areRowsDays ? [columns, rows] : [rows, columns];
  // A past day on which nobody at all answered was a holiday. One class or one pupil may simply have forgotten.
  const isOff = (day) => day.count === null && day.value < today && (isOfEveryone || isWeekend(day.value));
  const flagOf = (number) => (threshold !== null && number !== null && number >= threshold ? MARKED : null);

  function flag(row, column) {
    if (!gaps || counts[row][column] !== null) return flagOf(cells[row][column]);
    const [person, day] = areRowsDays ? [columns[column], rows[row]] : [rows[row], columns[column]];
    return person.value === null || isOff(day) ? null : GAP;
  }

  let [rowOrder, columnOrder] = [[...rows.keys()], [...columns.keys()]];
  if (onlyFlagged && gaps && areRowsDays) columnOrder = columnOrder.filter((column) => rows.some((_, row) => flag(row, column)));
  else if (onlyFlagged) rowOrder = rowOrder.filter((row) => (columns.length ? columns.some((_, column) => flag(row, column)) : flagOf(rows[row].total)));
  const wanted = find.trim().toLowerCase();
  if (wanted) rowOrder = rowOrder.filter((row) => `${rows[row].label} ${rows[row].detail}`.toLowerCase().includes(wanted));

  const [, falling, key] = sort.match(/^(-?)(.*)$/s);
  const sorted = columns.findIndex((_, index) => String(index) === key);
  if (key === BY_TOTAL || sorted >= 0) {
    const numberIn = (row) => (sorted < 0 ? rows[row].total : cells[row][sorted]);
    // Those who need attention that day come first, and rows without a number last.
    const rank = (row) => ({ [MARKED]: 0, [GAP]: 1 })[falling && sorted >= 0 && flag(row, sorted)] ?? (numberIn(row) === null ? 3 : 2);
    rowOrder.sort((one, other) => rank(one) - rank(other) || (falling ? -1 : 1) * (numberIn(one) - numberIn(other)));
  }

  function ofDay(day, index) {
    const found = { day: day.value, isOff: isOff(day), [GAP]: [], [MARKED]: [] };
    people.forEach((person, place) => {
      const [row, column] = areRowsDays ? [index, place] : [place, index];
      found[flag(row, column)]?.push({ ...person, number: cells[row][column] });
    });
    return found;
  }

  return { ...pivot, flag, flagOf, threshold, rowOrder, columnOrder, days: gaps ? days.map(ofDay) : null };
}
