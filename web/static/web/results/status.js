import { badge } from "../lib/console/components.js";
import { context } from "../lib/console/context.js";

const TONES = { pending: "warn", processing: "info", done: "good", rejected: "bad" };

/** [value, label] pairs, in the order that an answer goes through them. */
export const STATUSES = context.statuses;

const statusLabel = (status) => new Map(STATUSES).get(status) ?? status;
export const statusTone = (status) => TONES[status];
export const statusBadge = (status) => badge(statusLabel(status), TONES[status]);
export const answerBadge = (answer) => (answer.withdrawn ? badge(answer.statusLabel) : statusBadge(answer.status));
