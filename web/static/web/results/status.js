import { badge } from "../lib/console/components.js";
import { context } from "../lib/console/context.js";
import { reviewBadge } from "../form/review.js";
import { gettext } from "../lib/i18n.js";

const TONES = { processing: "info", done: "good", rejected: "bad", waiting: "info", returned: "warn", approved: "good" };

/** [value, label] pairs, in the order that an answer goes through them. On most forms nobody has to deal with a new answer. */
export const STATUSES = context.statuses.map(([value, label]) => [value, value === "pending" ? gettext("Sent") : label]);
/** The same for the states of a request, and last for an answer that was sent without steps. */
export const STATES = context.reviewStates;

export const statusLabel = (status) => new Map(STATUSES).get(status) ?? status;
/** Of a status or a state. */
export const statusTone = (status) => TONES[status];
export const statusBadge = (status) => badge(statusLabel(status), TONES[status]);

export function answerBadge(answer) {
  if (answer.withdrawn) return badge(answer.statusLabel);
  return answer.review ? reviewBadge(answer.review) : statusBadge(answer.status);
}
