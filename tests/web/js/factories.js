export const field = (key, more) => ({ key, type: "text", label: key, ...more });
export const group = (key, ...fields) => ({ key, fields });
export const doc = (...groups) => ({ name: "Survey", settings: {}, groups });
export const when = (...keys) => ({ all: keys.map((key) => ({ field: key, op: "filled" })) });

/** A doc's field keys, such as "a b | c" for two groups. */
export const outline = ({ groups }) => groups.map(({ fields }) => fields.map(({ key }) => key).join(" ")).join(" | ");
