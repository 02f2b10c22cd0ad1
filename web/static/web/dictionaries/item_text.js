// A dictionary's items as lines of text: a list with stored values, or paths with levels.

import { LEVELS, linesOf, markedLabel, optionsFrom, treeFrom, treeText, withoutMark } from "../lib/console/options/text.js";

export const hasLevels = (items) => items.some(({ children }) => children?.length);
export const countOf = (items) => items.reduce((count, { children = [] }) => count + 1 + countOf(children), 0);
export const depthOf = (items) => items.reduce((depth, { children = [] }) => Math.max(depth, 1 + depthOf(children)), 0);

export const itemText = (items) => (hasLevels(items) ? treeText(items) : items.map(markedLabel).join("\n"));

/** A second column may be values or a level. It is a level if the first one repeats, or is left out as in merged cells. */
export function seemsToHaveLevels(text) {
  const lines = [...new Set(linesOf(text))];
  const firsts = lines.map((line) => line.trimEnd().split(LEVELS)).filter((cells) => cells.length > 1).map(([first]) => first.trim());
  const named = firsts.filter(Boolean);
  return lines.some((line) => /\S > \S/.test(line)) || new Set(named).size < named.length || (named.length > 0 && lines.some((line) => /^\t+\S/.test(line)));
}

export function itemsFrom(text, known, levels) {
  if (levels) return treeFrom(text, known);
  const literal = new Set(known.map(({ label }) => label));
  const disabled = new Set();
  const lines = linesOf(text).map((line) => {
    const [cell, ...rest] = line.trim().split("\t");
    const label = literal.has(cell.trim()) ? cell.trim() : withoutMark(cell.trim());
    if (label !== cell.trim()) disabled.add(label);
    return [label, ...rest].join("\t");
  });
  return optionsFrom(lines.join("\n"), known).map(({ value, label }) => ({ value, label, ...(disabled.has(label) && { disabled: true }) }));
}
