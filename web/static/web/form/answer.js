// An answer to read, in the version that it was given in.

import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { FORMULAS, workOut } from "./logic/evaluation.js";
import { RENDERERS, textOf } from "./renderers.js";
import { isEmpty, isTyped, own } from "./values.js";

export const takesValue = (field) => Boolean(RENDERERS[field.type].show);

/** `options.query` is added to the addresses of files, such as { schId }. `options.empty` stands for no value. */
export function renderAnswer(schema, values, options = {}) {
  const { groups, people, rightAnswers } = schema;
  const context = { people, ...options };
  const shown = workOut(schema, values).held;
  // A masked value may fail a condition that the real one passed, so whatever has a value is shown.
  const isListed = (field) => (shown.has(field.key) && isTyped(field)) || !isEmpty(own(values, field.key));

  function entry(field) {
    // A note is part of the record: a signature means little without the text above it.
    const value = takesValue(field) ? renderValue(field, own(values, field.key), context) : textOf(field.help, field.html);
    const right = own(rightAnswers, field.key) !== undefined && FORMULAS.marked(field, schema, values);
    return el(takesValue(field) ? ".fc-entry" : ".fc-entry.fc-terms", { "data-key": field.key }, el("dt", {}, field.label), el("dd", {}, value, right));
  }

  function section(group) {
    const entries = group.fields.filter(isListed).map(entry);
    const title = group.title && el("h2.fc-group-title", {}, group.title);
    return entries.length > 0 && el("section.fc-group", {}, title, el("dl", {}, entries));
  }

  return el(".fc-form.fc-answer", {}, groups.map(section));
}

/** One value, as text or nodes. */
export function renderValue(field, value, context = {}) {
  if (isEmpty(value)) return el("span.fc-muted", {}, context.empty || gettext("Not answered"));
  return RENDERERS[field.type].show(field, value, { ...context, show: renderValue });
}
