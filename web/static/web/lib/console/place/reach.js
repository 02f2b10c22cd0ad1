// Who can answer and when, in the server's own words.

import { ApiError } from "../../api.js";
import { el } from "../../dom.js";
import { admin, context } from "../context.js";

/** Of the form as people meet it, but for the `audience` or `settings` that are given. */
export const reachOf = (planned = {}) => admin.post(`forms/${context.formUuid}/reach`, planned);

export function withoutWarnings(error) {
  if (!(error instanceof ApiError)) throw error;
  return [];
}

export const sentences = (texts) => texts.map((text) => el("p", {}, text));
export const warnings = (texts) => texts.length > 0 && el(".notice.warn", {}, el(".stack.tight", {}, sentences(texts)));
