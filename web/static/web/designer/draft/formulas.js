// Where a draft has formulas, and keeping them in step with the fields that they name. Only the server parses one.

import { ownersOfConditions } from "./conditions.js";

const TOKEN = /("(?:[^"]|"")*"?|[“”＂][^“”＂]*[“”＂]?|[{｛][^{}｛｝"“”＂]*[}｝])/;

/** A formula as { text } pieces. One in braces also has its `reference`, and one in quotes its `literal`. */
export function piecesOf(formula) {
  return formula.split(TOKEN).map((text, index) => {
    if (index % 2 === 0) return { text };
    if (/^[{｛]/.test(text)) return { text, reference: text.slice(1, -1).trim() };
    if (!/^(".*"|[“”＂].*[“”＂])$/s.test(text)) return { text };
    return { text, literal: text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text.slice(1, -1) };
  });
}

export const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Such as "items.price", as the server reads it. */
export const pathOf = ({ reference }) => reference?.normalize("NFKC");
const isWithin = (path, outer) => path === outer || Boolean(path?.startsWith(`${outer}.`));

/** The formulas of a field, group or step, each as the `holder` of a setting and its `name`. All but a field's own can be dropped. */
export function formulasOf(block) {
  const condition = (owner) => ({ holder: owner.showIf, name: "formula", drop: () => delete owner.showIf });
  const places = [
    { holder: block, name: "formula" },
    // Without a value, a read-only question could never be answered.
    { holder: block, name: "prefill", drop: () => delete block.prefill && delete block.readOnly },
    { holder: block.check, name: "formula", drop: () => delete block.check },
    { holder: block, name: "if", drop: () => delete block.if },
    ...ownersOfConditions(block).map(condition),
  ];
  return places.filter(({ holder, name }) => typeof holder?.[name] === "string");
}

const rewritten = (formula, change) => piecesOf(formula).map((piece) => change(pathOf(piece)) ?? piece.text).join("");

/** `renames` has new paths by old ones, of fields and of columns. They hold at once, so two keys can be swapped. */
export function renameInFormulas(blocks, renames) {
  function renamed(path) {
    if (path === undefined) return undefined;
    const [key, ...column] = path.split(".");
    const next = renames.get(path) ?? (renames.has(key) ? [renames.get(key), ...column].join(".") : undefined);
    return next === undefined ? undefined : `{${next}}`;
  }
  for (const { holder, name } of blocks.flatMap(formulasOf)) holder[name] = rewritten(holder[name], renamed);
}

/**
 * For fields or columns that have gone; `gone` has, by path, what to call each now. A condition, check or prefill
 * that names one is dropped. A computed field keeps its formula, for the author to mend. Gives whether any was dropped.
 */
export function dropFromFormulas(blocks, gone) {
  const nameOf = (path) => [...gone].find(([outer]) => isWithin(path, outer))?.[1];
  const users = blocks.flatMap(formulasOf).filter(({ holder, name }) => piecesOf(holder[name]).some((piece) => nameOf(pathOf(piece))));
  for (const { holder, name, drop } of users) {
    if (drop) drop();
    else holder[name] = rewritten(holder[name], (path) => nameOf(path) && `{${nameOf(path)}}`);
  }
  return users.some(({ drop }) => drop);
}

/** A label as it can stand in braces. */
export function bracedName(label) {
  const characters = [...label.replace(/[{}｛｝]/g, " ").replace(/["“”＂]/g, "'").replace(/\s+/g, " ").trim()];
  return characters.length > 24 ? `${characters.slice(0, 23).join("")}…` : characters.join("");
}

/** Whether it adds up the scores of all the questions before it. */
export function isTotalScore({ formula = "" }) {
  const outsideQuotes = formula.split(TOKEN).filter((_, index) => index % 2 === 0);
  return outsideQuotes.some((text) => /\bSCORE\s*\(\s*\)/i.test(text.normalize("NFKC")));
}
