// What this device holds of a draft: only what the server does not have yet, under its owner's name.

const PREFIX = "formcenter.draft.";
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** `area` is "localStorage" or "sessionStorage". A browser may forbid either, or be full. */
export function draftStorage(area, { userId, schId }, name) {
  const key = `${PREFIX}${userId}.${schId}.${name}`;
  return {
    read: () => attempt(() => JSON.parse(window[area].getItem(key))),
    /** Says whether it was kept. */
    write: (record) => attempt(() => window[area].setItem(key, JSON.stringify({ ...record, at: Date.now() })) || true),
    clear: () => attempt(() => window[area].removeItem(key)),
  };
}

export function removeOldDrafts() {
  attempt(() => {
    const { localStorage } = window;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of keys) if (JSON.parse(localStorage[key]).at < Date.now() - KEPT_MS) localStorage.removeItem(key);
  });
}

function attempt(use) {
  try {
    return use();
  } catch (error) {
    return null;
  }
}
