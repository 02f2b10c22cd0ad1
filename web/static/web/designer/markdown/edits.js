// What each button of the toolbar does to a text. Each takes and gives { text, start, end }: the text and its selection.

const MARKER = /^\s*(?:[-+*]|\d{1,9}[.)]) +/;

/** Words that markdown shows as they are. */
export const escaped = (words) => words.replace(/[\\*_[\]<]/g, "\\$&").replace(/\s+/g, " ");

/** A plain text as markdown. The stars of 3*4*5 or 138****0000 stay stars; those typed for bold or a list start to work. */
export function fromPlain({ text, start, end }) {
  const stars = [...text.matchAll(/\*+/g)].filter(({ 0: run, index }) => run.length !== 2 && !(/(^|\n) *$/.test(text.slice(0, index)) && text.startsWith("* ", index)));
  const places = new Set(stars.flatMap(({ 0: run, index }) => [...run].map((star, offset) => index + offset)));
  const moved = (position) => position + [...places].filter((place) => place < position).length;
  return { text: text.replace(/\*/g, (star, index) => (places.has(index) ? "\\*" : star)), start: moved(start), end: moved(end) };
}

const replaced = (text, start, end, words) => text.slice(0, start) + words + text.slice(end);

/** Puts `words` in place of the selection, and the caret after them. */
function inserted({ text, start, end }, words) {
  return { text: replaced(text, start, end, words), start: start + words.length, end: start + words.length };
}

/** Widens the selection to the whole of a link or picture that it ends in. */
function outsideLinks({ text, start, end }) {
  const links = [...text.matchAll(/!?\[(?:\\.|[^\\\]\n])*\]\([^)\n]*\)/g)].map(({ 0: found, index }) => [index, index + found.length]);
  const around = (position) => links.find(([from, to]) => from < position && position < to) ?? [position, position];
  return { text, start: around(start)[0], end: around(end)[1] };
}

const boldSpans = (text) => [...text.matchAll(/\\.|\*\*(?:\\.|[^\\\n])*?\*\*/g)].filter(([found]) => found.startsWith("*")).map(({ 0: found, index }) => [index, index + found.length]);
const boldAround = (text, position) => boldSpans(text).find(([from, to]) => from < position && position < to);

/**
 * Makes the selection bold, or ordinary if all of it is bold. With nothing selected, it adds `sample` to type over,
 * and at the end of bold words it steps out of them.
 */
export function bold(selection, sample) {
  const { text, start, end } = outsideLinks(selection);
  const spans = boldSpans(text);
  const around = spans.find(([from, to]) => (start === end ? from < start && end < to : from <= start && end <= to));
  if (around) {
    const [from, to] = around;
    if (start === to - 2) return { text, start: to, end: to };
    return { text: replaced(text, from, to, text.slice(from + 2, to - 2)), start: from, end: to - 4 };
  }
  // Bold that touches the selection joins it: markdown cannot read "**a****b**".
  const touched = spans.filter(([from, to]) => from <= end && start <= to).flat();
  const [from, to] = [Math.min(start, ...touched), Math.max(end, ...touched)];
  const ordinary = (words) => words.replace(/\\.|\*\*/g, (found) => (found === "**" ? "" : found));
  if (!text.slice(start, end).trim()) {
    const [before, after] = [ordinary(text.slice(from, end)), ordinary(text.slice(end, to))];
    const marked = boldLine(before + sample + after);
    const at = from + marked.indexOf(sample, before.length);
    return { text: replaced(text, from, to, marked), start: at, end: at + sample.length };
  }
  const lines = ordinary(text.slice(from, to)).split("\n");
  const isRemoved = text.slice(from, to) === lines.map(boldLine).join("\n");
  const marked = (isRemoved ? lines : lines.map(boldLine)).join("\n");
  return { text: replaced(text, from, to, marked), start: from, end: from + marked.length };
}

/** Bold ends with its line, and holds neither a list's marker nor a space at its ends. */
function boldLine(line) {
  const lead = line.match(MARKER)?.[0] ?? line.match(/^\s*/)[0];
  const words = line.slice(lead.length).trimEnd();
  return words ? `${lead}**${words}**${line.slice(lead.length + words.length)}` : line;
}

/** Makes the selected lines a list, or ordinary lines if they all are one. */
export function list({ text, start, end }) {
  const from = text.slice(0, start).lastIndexOf("\n") + 1;
  const to = `${text}\n`.indexOf("\n", end > start && text[end - 1] === "\n" ? end - 1 : end);
  const lines = text.slice(from, to).split("\n");
  const written = lines.length > 1 ? lines.filter((line) => line.trim()) : lines;
  const isList = written.every((line) => /^\s*[-+*] /.test(line));
  const changed = (isList ? lines.map((line) => line.replace(MARKER, "")) : written.map((line) => `- ${line.replace(MARKER, "").trimStart()}`)).join("\n");
  // Without an empty line between them, a line after an item is part of it.
  const previous = text.slice(0, from).split("\n").at(-2) ?? "";
  const next = text.slice(to).split("\n")[1] ?? "";
  const before = isList && MARKER.test(previous) ? "\n" : "";
  const after = !isList && next.trim() && !MARKER.test(next) ? "\n" : "";
  const last = from + before.length + changed.length;
  return { text: replaced(text, from, to, before + changed + after), start: start === end ? last : from + before.length, end: last };
}

/** Enter closes bold words, starts a list's next item, and in an empty item ends the list. Gives nothing elsewhere. */
export function newLine(selection) {
  const { text, start, end } = selection;
  const span = start === end && boldAround(text, start);
  if (!span) return nextItem(selection);
  const [from, to] = span;
  const cut = Math.min(Math.max(start, from + 2), to - 2);
  const [first, second] = [text.slice(from + 2, cut), text.slice(cut, to - 2)].map(boldLine);
  const split = { text: replaced(text, from, to, first + second), start: from + first.length, end: from + first.length };
  return nextItem(split) ?? inserted(split, "\n");
}

function nextItem({ text, start, end }) {
  const from = text.slice(0, start).lastIndexOf("\n") + 1;
  const [marker] = text.slice(from, start).match(MARKER) ?? [];
  if (!marker) return undefined;
  if (`${text}\n`.startsWith(`${marker}\n`, from)) return inserted({ text, start: from, end }, "\n");
  return inserted({ text, start, end }, `\n${marker.replace(/\d+/, (number) => Number(number) + 1)}`);
}

/** The address that a link needs for what was typed: a web address, an e-mail address or a phone number. "" if it is none. */
export function addressOf(typed) {
  const address = typed.trim();
  const phone = address.replace(/^tel:/i, "").replace(/[ ()-]/g, "");
  if (/^\+?\d{3,20}$/.test(phone)) return `tel:${phone}`;
  if (/^(mailto:)?[^\s@/:]+@[^\s@/:]+\.[^\s@/:]+$/i.test(address)) return `mailto:${address.replace(/^mailto:/i, "")}`;
  const full = /^https?:\/\//i.test(address) ? address : /^[^\s/:@.]+(\.[^\s/:@.]+)+(:\d+)?([/?#]|$)/.test(address) && `https://${address}`;
  if (!full || !/^https?:\/\/[^\s/]+(\/|$)/i.test(full)) return "";
  return full.replace(/[\s()<>\\]/g, (each) => ({ "(": "%28", ")": "%29" })[each] ?? encodeURIComponent(each));
}

/** `words` are markdown already. After a "!" it would be a picture. */
export function link(selection, words, address) {
  return inserted(selection, `${selection.text[selection.start - 1] === "!" ? " " : ""}[${words}](${address})`);
}

/** Adds an upload after the selection, on a line of its own. */
export function attached(selection, { id, fileName }, asPicture) {
  const { text, end } = outsideLinks(selection);
  const at = boldAround(text, end)?.[1] ?? end;
  const mark = asPicture ? `![${escaped(fileName.replace(/\.\w+$/, ""))}]` : `[${escaped(fileName)}]`;
  const before = at > 0 && text[at - 1] !== "\n" ? "\n" : "";
  return inserted({ text, start: at, end: text[at] === "\n" && text[at + 1] !== "\n" ? at + 1 : at }, `${before}${mark}(file:${id})\n`);
}
