// Options as lines of text, the way people paste them from a sheet or a chat.

import { gettext } from "../../i18n.js";
import { randomName } from "../random.js";

const LEVELS = /[\t>＞]/;

export const newOption = (label, value) => ({ value: value || randomName("o"), label });
export const numberedOption = (number) => newOption(gettext("Option %(number)s", { number }));

export const linesOf = (text) => text.split(/[\r\n\v\u2028\u2029]+/).filter((line) => line.trim());
const onOneLine = (label) => label.replace(/[\t\r\n\v\u2028\u2029]+/g, " ").trim();
const cellsOf = (line, separator) => line.split(separator).map((cell) => cell.trim()).filter(Boolean);

/**
 * A line is a label, with its value after a tab if it has one. An option of `known` stays the same option,
 * so that its answers and seats stay with it. A line that repeats an earlier one is left out.
 */
export function optionsFrom(text, known = []) {
  const byValue = new Map(known.map((option) => [option.value, option]));
  const byLabel = new Map(known.map(({ label }) => [onOneLine(label), []]));
  for (const option of known) byLabel.get(onOneLine(option.label)).push(option);
  const seen = new Set();
  return linesOf(text).flatMap((line) => {
    const [label, value] = cellsOf(line, "\t");
    const old = value ? byValue.get(value) : byLabel.get(label)?.shift();
    const repeated = seen.has(`${label}\t${value}`) && (value || !old);
    seen.add(`${label}\t${value}`);
    return repeated ? [] : [old ? { ...old, label } : newOption(label, value)];
  });
}

export const textOf = (options) => options.map(({ label }) => onOneLine(label)).join("\n");

/** A line is a path, such as "Grade 1 > Class 2". An option of `known` at the same path keeps its value. */
export function treeFrom(text, known) {
  const values = new Map(pathsOf(known).map(({ labels, option }) => [labels.join("\t"), option.value]));
  const top = {};
  const nodes = new Map();
  for (const line of linesOf(text)) {
    let [parent, path] = [top, ""];
    for (const label of cellsOf(line, LEVELS)) {
      path += path ? `\t${label}` : label;
      if (!nodes.has(path)) {
        nodes.set(path, newOption(label, values.get(path)));
        (parent.children ??= []).push(nodes.get(path));
      }
      parent = nodes.get(path);
    }
  }
  return top.children ?? [];
}

export function treeText(options) {
  return pathsOf(options).filter(({ option }) => !option.children?.length).map(({ labels }) => labels.join(" > ")).join("\n");
}

function pathsOf(options, above = []) {
  return options.flatMap((option) => {
    const labels = [...above, option.label];
    return [{ labels, option }, ...pathsOf(option.children ?? [], labels)];
  });
}

/** A number as typed on any keyboard. What is not one stays text, for the server to refuse by name. */
export function numberFrom(text) {
  const numeral = text.normalize("NFKC").replace("。", ".").trim();
  if (!numeral) return undefined;
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(numeral) ? Number(numeral) : text;
}
