// Bars of plain HTML: each is a real link, and they read aloud and print as they are.

import { el } from "../lib/dom.js";

export const percentOf = (part, whole) => `${whole ? (100 * part) / whole : 0}%`;

/** `wrap(attributes, ...children)` makes the row's element, such as a link. */
export function bar({ label, part, whole, figure, share, tone }, wrap) {
  const track = el("span.bar-track", {}, el("span", { class: tone, style: { width: percentOf(part, whole) } }));
  return el("li", {}, wrap({ class: "bar" }, el("span.bar-label", {}, label), track, el("strong", {}, figure), el("span.hint", {}, share)));
}

export const plain = (attributes, ...children) => el("div", attributes, children);

export function figure({ label, value, note, tone }, wrap = plain) {
  return wrap({ class: `figure ${tone ?? ""}` }, el("span.hint", {}, label), el("strong", {}, value), note && el("span.hint", {}, note));
}

export function card(title, aside, ...content) {
  return el("section.card.stack", { "aria-label": title }, el(".row", {}, el("h2.heading", {}, title), aside && el(".row.push", {}, aside)), content);
}
