// What this device holds of a draft: only what the server does not have yet, under its owner's name.

import { me } from "./layout.js";

const PREFIX = "formcenter.draft.";
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** `storage` is "localStorage" or "sessionStorage". A browser may forbid either, or be full. */
export function shelf(storage, name) {
  const key = `${PREFIX}${me.userId}.${me.schId}.${name}`;
  return {
    read: () => attempt(() => JSON.parse(window[storage].getItem(key))),
    /** Says whether it was kept. */
    write: (record) => attempt(() => window[storage].setItem(key, JSON.stringify({ ...record, at: Date.now() })) || true),
    clear: () => attempt(() => window[storage].removeItem(key)),
  };
}

function attempt(use) {
  try {
    return use();
  } catch (error) {
    return null;
  }
}

attempt(() => {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  for (const key of keys) if (JSON.parse(localStorage[key]).at < Date.now() - KEPT_MS) localStorage.removeItem(key);
});
