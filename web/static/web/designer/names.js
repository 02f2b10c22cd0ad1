/**
 * A key, code or option value for the author. Being random, it is not one that an earlier version used for
 * something else, nor one that a colleague is making at the same moment.
 */
export function freshName(prefix, length = 8) {
  const letters = Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => (byte % 36).toString(36));
  return prefix + letters.join("");
}
