// A formula as its author reads it: questions and options by their labels, where the draft has their keys and values.

import { gettext } from "../../lib/i18n.js";
import { bracedName, pathOf, piecesOf, quoted } from "../draft/formulas.js";

export const facts = () => ({ $name: gettext("Pupil's name"), $number: gettext("Pupil's number"), $class: gettext("Pupil's class"), $grade: gettext("Pupil's grade") });

/** What a formula can compare a field with, as { value, label }. A cascade's are paths, and a matrix's are pairs. */
export function choicesOf({ options, rows }) {
  const under = (above, each) => ({ value: `${above.value}/${each.value}`, label: `${above.label}/${each.label}` });
  if (!Array.isArray(options)) return [];
  if (rows) return rows.flatMap((row) => options.map((option) => under(row, option)));
  return options.flatMap((option) => [option, ...choicesOf({ options: option.children }).map((child) => under(option, child))]);
}

/**
 * `fields` are all of the form's, and `own` is the one whose check this is, if it is one.
 * `entries` are what can stand in braces, as { path, name, field, table }; a fact has no field.
 */
export function vocabulary(fields, own) {
  const [byPath, byName] = [new Map(), new Map()];
  function add(path, label, field, table) {
    let name = label;
    for (let number = 2; byName.has(name); number++) name = `${label} (${number})`;
    const entry = { path, name, field, table };
    if (!byPath.has(path)) byPath.set(path, entry);
    byName.set(name, entry);
    return name;
  }
  for (const [path, label] of Object.entries(facts())) add(path, label);
  for (const field of fields) {
    const name = add(field.key, field.key === own?.key ? gettext("This answer") : bracedName(field.label) || field.key, field);
    for (const column of field.columns ?? []) add(`${field.key}.${column.key}`, `${name}.${bracedName(column.label) || column.key}`, column, field);
  }

  const byKey = (piece) => byPath.get(pathOf(piece));
  const byLabel = (piece) => byName.get(piece.reference) ?? byKey(piece);

  /** The options that the text at `index` is compared with. Only those whose label can mean no other are read by it. */
  function choicesAt(pieces, index, entryOf) {
    const plain = (offset) => pieces[index + offset]?.text.normalize("NFKC") ?? "";
    const compares = (offset) => /^\s*(=|<>)\s*$/.test(plain(offset));
    const isSought = /^\s*,\s*$/.test(plain(-1)) && /\bHAS\s*\(\s*$/i.test(plain(-3));
    const other = compares(-1) || isSought ? pieces[index - 2] : compares(1) && pieces[index + 2];
    const choices = choicesOf((other && entryOf(other)?.field) || {});
    const meanings = new Map();
    for (const { value, label } of choices) for (const text of new Set([value, label])) meanings.set(text, (meanings.get(text) ?? 0) + 1);
    return choices.filter(({ label }) => label && meanings.get(label) === 1);
  }

  /** The text of each piece, with what is in braces as an entry's `part`, and an option's `from` as its `to`. */
  function translated(formula, entryOf, part, from, to) {
    return piecesOf(formula).map((piece, index, pieces) => {
      if (entryOf(piece)) return `{${entryOf(piece)[part]}}`;
      const choice = "literal" in piece && choicesAt(pieces, index, entryOf).find((each) => each[from] === piece.literal);
      return choice ? quoted(choice[to]) : piece.text;
    });
  }

  const shownPieces = (formula) => translated(formula, byKey, "name", "value", "label");

  /** The shown formula as [before, the place, after], for the server's `position` in the stored one. */
  function split(formula, position) {
    const [stored, shown] = [piecesOf(formula), shownPieces(formula)];
    let offset = position - 1;
    for (const [index, { text }] of stored.entries()) {
      const characters = [...text];
      if (offset < characters.length) {
        const [before, after] = [shown.slice(0, index).join(""), shown.slice(index + 1).join("")];
        if (index % 2) return [before, shown[index], after];
        const rest = characters.slice(offset).join("");
        const [word] = rest.match(/^\w+|^./su);
        return [before + characters.slice(0, offset).join(""), word, rest.slice(word.length) + after];
      }
      offset -= characters.length;
    }
    return [shown.join(""), "", ""];
  }

  return {
    entries: [...byPath.values()],
    shown: (formula) => shownPieces(formula).join(""),
    stored: (text) => translated(text, byLabel, "path", "label", "value").join(""),
    split,
  };
}
