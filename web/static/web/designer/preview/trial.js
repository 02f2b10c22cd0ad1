// Trying a draft out. Only the server parses formulas, and it alone works out scores.

import { ApiError } from "../../lib/api.js";
import { admin } from "../../lib/console/context.js";
import { fieldsOf } from "../../form/values.js";
import { ownersOfConditions } from "../draft/conditions.js";
import { formulasOf } from "../draft/formulas.js";

/** What the author has answered in the preview: what they have `typed`, and the values of the fields that are `shown`. */
export const tried = { typed: {}, shown: {} };

/** The `subjectClass` and `subjectGrade` that the author has given the made-up pupil. */
export const pupil = {};

/** A promise of { groups, logic, facts, start, values }, or of nothing: a preview has no error of its own to show. */
export function tryOut(groups, values = {}) {
  return admin.post("forms/try", { groups, values, ...pupil }).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
  });
}

const NO_LOGIC = { groups: {}, fields: {}, formulas: false, facts: [] };

let last = {};
const resultTypes = new Map();

/** As `tryOut` with no answers. It asks once for the same groups, and not at all for those without any logic. */
export async function servedLogic(groups) {
  if (![...groups, ...fieldsOf(groups)].some((block) => ownersOfConditions(block).length || formulasOf(block).length)) return { groups: [], logic: NO_LOGIC };
  const json = JSON.stringify([groups, pupil]);
  if (last.json !== json) last = { json, reply: tryOut(groups) };
  const reply = await last.reply;
  if (!reply) last = {};
  for (const { key, resultType } of fieldsOf(reply?.groups ?? [])) resultTypes.set(key, resultType);
  return reply;
}

/** The type whose values a field has: for a computed one, that of its result when the server last told. */
export const actsAs = (field) => ("formula" in field ? (resultTypes.get(field.key) ?? "number") : field.type);
