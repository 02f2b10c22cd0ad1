// What this person may do with the form on show. A page shows one form for as long as it is open.

let held = [];

export const setAbilities = (abilities) => (held = abilities);
export const mayOnForm = (ability) => held.includes(ability);
