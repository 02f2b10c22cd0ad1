// Numbers and lists in the language of the page.

const language = () => document.documentElement.lang;

/** "A, B, and C". `style` and `type` are those of Intl.ListFormat. */
export const formatList = (texts, style, type) => new Intl.ListFormat(language(), { style, type }).format(texts);

export const formatNumber = (number, decimals = 6) => number.toLocaleString(language(), { maximumFractionDigits: decimals });

/** Rounded, but never up to 100% while some are left or down to 0% while there are some. */
export function formatShare(part, whole) {
  const exact = whole ? part / whole : 0;
  const share = exact > 0 && exact < 1 ? Math.min(0.999, Math.max(0.001, exact)) : exact;
  return share.toLocaleString(language(), { style: "percent", maximumFractionDigits: 1 });
}
