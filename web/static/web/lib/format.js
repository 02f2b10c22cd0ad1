import { gettext } from "./i18n.js";

const NAMES_SHOWN = 5;

/** The names of the first few of these people. */
export function formatNames(people) {
  const join = (names, { name }) => (names ? gettext("%(names)s, %(name)s", { names, name }) : name);
  const names = people.slice(0, NAMES_SHOWN).reduce(join, "");
  return people.length > NAMES_SHOWN ? gettext("%(names)s and others", { names }) : names;
}

/** A time of the API as the school's clock shows it, whatever zone the device is set to. */
export function formatTime(iso) {
  return iso.slice(0, 16).replace("T", " ");
}

export function formatSize(bytes) {
  const [size, unit] = bytes < 1024 ** 2 ? [bytes / 1024, "KB"] : [bytes / 1024 ** 2, "MB"];
  return `${Math.ceil(size * 10) / 10} ${unit}`;
}
