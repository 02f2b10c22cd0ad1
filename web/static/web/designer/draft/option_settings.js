// Keeps a field's right answer, and its options' scores and conditions, with the options while those are edited.

const OWN_SETTINGS = ["score", "showIf"];

/** Gives a function to call after each change to `field.options`. */
export function optionKeeper(field) {
  const snapshot = () => field.options.map((option) => ({ option, value: option.value, label: option.label }));
  let before = snapshot();
  /** The options that were right after the last change. While a value is being typed, two may share it. */
  let right = [];

  /** By former option, what it is now: itself, one with its value or label, or else a new one in its place. */
  function successors() {
    const found = new Map();
    const free = new Set(field.options);
    for (const signOf of [(each) => each.option ?? each, ({ value }) => value, ({ label }) => label]) {
      const bySign = new Map([...free].map((option) => [signOf(option), option]));
      for (const old of before) if (!found.has(old) && free.delete(bySign.get(signOf(old)))) found.set(old, bySign.get(signOf(old)));
    }
    before.forEach((old, index) => !found.has(old) && free.delete(field.options[index]) && found.set(old, field.options[index]));
    return found;
  }

  return () => {
    const now = successors();
    for (const [{ option }, next] of now) for (const name of OWN_SETTINGS) if (name in option) next[name] ??= option[name];
    if ("correct" in field) {
      const former = (value) => before.find((old) => old.value === value && right.includes(old.option)) ?? before.find((old) => old.value === value);
      right = [field.correct].flat().map((value) => now.get(former(value))).filter(Boolean);
      const values = right.map(({ value }) => value);
      setCorrect(field, Array.isArray(field.correct) ? values : values[0]);
    }
    before = snapshot();
  };
}

/** Points go with the right answer. */
export function setCorrect(field, correct) {
  if (correct === undefined || (Array.isArray(correct) && !correct.length)) for (const name of ["correct", "points"]) delete field[name];
  else field.correct = correct;
}
