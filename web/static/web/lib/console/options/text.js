// Options as lines of text, the way people paste them from a sheet or a chat.

import { gettext } from "../../i18n.js";
import { randomName } from "../random.js";

export const LEVELS = /[\t>＞]/;
const DISABLED_MARK = /(\S)\s*[(（](已?停用|disabled)[)）]$/i;
const MOST_COMPARED = 10000;
const MOST_NAMED = 5;

export const newOption = (label, value) => ({ value: value || randomName("o"), label });
export const numberedOption = (number) => newOption(gettext("Option %(number)s", { number }));

export const linesOf = (text) => text.split(/[\r\n\v\u2028\u2029]+/).filter((line) => line.trim());
const onOneLine = (label) => label.replace(/[\t\r\n\v\u2028\u2029]+/g, " ").trim();
const cellsOf = (line, separator) => line.split(separator).map((cell) => cell.trim()).filter(Boolean);

/**
 * A line is a label, with its value after a tab if it has one. An option of `known` stays the same option,
 * so that its answers and seats stay with it; `reworded` has those that go by a new label now, under that label.
 * A line that repeats an earlier one is left out.
 */
export function optionsFrom(text, known = [], reworded = new Map()) {
  return matchedLines(text, known).map(({ label, value, old = reworded.get(label) }) => (old ? { ...old, label, value: value ?? old.value } : newOption(label, value)));
}

/** Each line as { label, value, old }, where `old` is the known option with its value, or else with its label. */
function matchedLines(text, known) {
  const cells = linesOf(text).map((line) => cellsOf(line, "\t"));
  const givenValues = new Set(cells.map(([, value]) => value));
  const byValue = new Map(known.map((option) => [option.value, option]));
  const byLabel = new Map(known.map(({ label }) => [onOneLine(label), []]));
  for (const option of known) if (!givenValues.has(option.value)) byLabel.get(onOneLine(option.label)).push(option);
  const seen = new Set();
  return cells.flatMap(([label, value]) => {
    const repeated = seen.has(`${label}\t${value}`);
    seen.add(`${label}\t${value}`);
    if (repeated && value) return [];
    const old = byValue.get(value) ?? byLabel.get(label)?.shift();
    return repeated && !old ? [] : [{ label, value, old }];
  });
}

/**
 * The options with seats that `text` no longer has, as `missing`; the `labels` that are new in it; and `reworded`,
 * for `optionsFrom`: the new line that is most like each missing option, or else the one that stands in its place.
 */
export function rewordings(text, known) {
  const lines = matchedLines(text, known);
  const kept = new Set(lines.map(({ old }) => old));
  const missing = known.filter((option) => "quota" in option && !kept.has(option));
  const labels = [...new Set(lines.filter(({ old }) => !old).map(({ label }) => label))];
  const gone = known.filter((option) => !kept.has(option));
  const guesses = new Map();
  const guessed = new Set();
  function guess(label, option) {
    if (guesses.has(label) || guessed.has(option)) return;
    guesses.set(label, option);
    guessed.add(option);
  }
  if (missing.length && gone.length * labels.length <= MOST_COMPARED) {
    const pairs = gone.flatMap((option) => labels.map((label) => ({ label, option, share: likeness(label, option.label) })));
    for (const { label, option } of pairs.filter(({ share }) => share >= 0.5).sort((one, other) => other.share - one.share)) guess(label, option);
  }
  if (lines.length === known.length) lines.forEach(({ label, old }, index) => !old && !kept.has(known[index]) && guess(label, known[index]));
  return { missing, labels, reworded: new Map([...guesses].filter(([, option]) => "quota" in option)) };
}

/** From 0 to 1: how much of the shorter text the other has too, in pairs of characters. Equal lengths break a tie. */
function likeness(...texts) {
  const pairsOf = (characters) => new Set(characters.map((character, index) => (characters[index - 1] ?? "") + character));
  const [few, many] = texts.map((text) => pairsOf([...folded(text).toLowerCase()])).sort((one, other) => one.size - other.size);
  const shared = [...few].filter((pair) => many.has(pair)).length;
  return shared / few.size + shared / many.size / 100;
}

const folded = (label) => label.normalize("NFKC").replace(/\s+/g, " ").trim();

function repeatedLabels(options) {
  const seen = new Set();
  const own = options.map(({ label }) => folded(label)).filter((label) => label && (seen.has(label) || !seen.add(label)));
  return [...new Set([...own, ...options.flatMap(({ children = [] }) => repeatedLabels(children))])];
}

/** What to say if several options read the same, or "". */
export function repeatsWarning(options) {
  const labels = repeatedLabels(options);
  const shown = [...labels.slice(0, MOST_NAMED), ...(labels.length > MOST_NAMED ? ["…"] : [])].join(" · ");
  return labels.length ? gettext("Several options read “%(labels)s”. People cannot tell them apart, and they are counted separately.", { labels: shown }) : "";
}

export const textOf = (options) => options.map(({ label }) => onOneLine(label)).join("\n");

export const markedLabel = ({ label, disabled }) => (disabled ? gettext("%(label)s (disabled)", { label: onOneLine(label) }) : onOneLine(label));
export const withoutMark = (cell) => cell.replace(DISABLED_MARK, "$1");

/**
 * A line is a path, such as "Grade 1 > Class 2 (disabled)". Blank cells at its start repeat the line above, as merged
 * cells do. An option of `known` at the same path keeps its value.
 */
export function treeFrom(text, known) {
  const paths = pathsOf(known);
  const knownAt = new Map(paths.map((path) => [path.map(({ label }) => onOneLine(label)).join("\t"), path.at(-1)]));
  // A known label may itself hold a ">".
  const knownCells = new Map(paths.map((path) => [lineOf(path), path.map(markedLabel)]));
  const top = {};
  const nodes = new Map();
  let cells = [];
  for (const line of linesOf(text)) {
    cells = knownCells.get(line.trim()) ?? [...cells.slice(0, line.match(/^\t*/)[0].length), ...cellsOf(line, LEVELS)];
    let [parent, path] = [top, ""];
    for (const cell of cells) {
      const at = (label) => (path ? `${path}\t${label}` : label);
      const label = knownAt.has(at(cell)) ? cell : withoutMark(cell);
      path = at(label);
      if (!nodes.has(path)) {
        nodes.set(path, newOption(label, knownAt.get(path)?.value));
        (parent.children ??= []).push(nodes.get(path));
      }
      parent = nodes.get(path);
      if (label !== cell) parent.disabled = true;
    }
  }
  return top.children ?? [];
}

const lineOf = (path) => path.map(markedLabel).join(" > ");

export function treeText(options) {
  return pathsOf(options).filter((path) => !path.at(-1).children?.length).map(lineOf).join("\n");
}

function pathsOf(options, above = []) {
  return options.flatMap((option) => [[...above, option], ...pathsOf(option.children ?? [], [...above, option])]);
}

/** A number as typed on any keyboard. What is not one stays text, for the server to refuse by name. */
export function numberFrom(text) {
  const numeral = text.normalize("NFKC").replace("。", ".").trim();
  if (!numeral) return undefined;
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(numeral) ? Number(numeral) : text;
}
