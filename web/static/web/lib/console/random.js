/**
 * A key, code or option value for the author. Being random, it is not one that an earlier version used for
 * something else, nor one that a colleague is making at the same moment.
 */
export function randomName(prefix, length = 8) {
  const letters = Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => (byte % 36).toString(36));
  return prefix + letters.join("");
}

/** What one dialog sends with each try to make a form: I manage it, and a repeat after a lost reply makes no second. */
export const ownForm = () => ({ manage: true, requestId: randomName("", 20) });
