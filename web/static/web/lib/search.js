/** The options whose label holds every word of `keyword`. */
export function matching(options, keyword) {
  const words = keyword.normalize("NFKC").toLowerCase().split(/\s+/);
  return options.filter((option) => {
    const label = option.label.normalize("NFKC").toLowerCase();
    return words.every((word) => label.includes(word));
  });
}
