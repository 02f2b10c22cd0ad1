import { badge } from "./layout.js";

const KINDS = { processing: ".accent", done: ".good", rejected: ".bad" };

export const statusBadge = ({ status, statusLabel }) => badge(statusLabel, KINDS[status]);
