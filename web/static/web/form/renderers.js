// One renderer per field type:
//   control({ field, value, change, attributes, context, nest })
//       gives { element, problem(value)?, showError(message, path)? } and calls change(value) as it is filled.
//       Its main element takes `attributes`. `problem` saves a round trip; the server has the last word.
//   show(field, value, context)   a value that is not empty, as text or nodes
//   tidy(text)?                   what was typed, or kept in a draft, spelled as the server takes it
//   initial(field)?               what a new answer starts with, if the field has no default
//   fit(field, value)?            the part of an earlier version's value that this version still takes
//   hint(field)?                  the field's limits, in words
//   decimals?                     those that a formula's number is rounded to, unless the field has its own
//   grouped?                      it is several inputs, so that its label belongs to none of them

export const RENDERERS = {};

/** Each module of fields/ ends by calling this with its types. The server reads that line, to load only what a form uses. */
export const register = (renderers) => Object.assign(RENDERERS, renderers);

export const canRender = (field) => field.type in RENDERERS && (!field.html || RENDERERS.markdown) && (field.columns || []).every(canRender);

/** A description or note. Only a page whose form has markdown loads markdown/text.js. */
export const textOf = (text, html) => (html ? RENDERERS.markdown(html) : text);
