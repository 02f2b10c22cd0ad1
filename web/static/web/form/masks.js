/** The groups to draw an answer by. A mask is text, whatever the type of its field. */
export function readable(groups, masked = []) {
  if (!masked.length) return groups;
  const asRead = (field) => (masked.includes(field.key) ? { ...field, type: "text" } : field);
  return groups.map((group) => ({ ...group, fields: group.fields.map(asRead) }));
}
