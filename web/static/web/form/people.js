import { api, request } from "../lib/api.js";
import { gettext } from "../lib/i18n.js";
import { pick } from "./picker.js";

const TYPING_PAUSE_MS = 250;

const picked = [];

/** A person as a picker lists them. Class and number tell namesakes apart; few may see a number. */
export const asMatch = (person) => ({ ...person, label: person.name, note: [person.className, person.number].filter(Boolean).join(" · ") });

/** A promise of { userId, name, label } for someone whom this person may find, or of undefined. */
export async function pickPerson(title, { preview, path = "people", query, whenNone } = {}) {
  async function find(keyword) {
    if (preview) throw new Error(gettext("Nobody is searched for in a preview."));
    const { items } = await api.get(path, { keyword, ...query });
    return items.map(asMatch);
  }
  const advice = whenNone || gettext("Nobody matches. Try fewer characters. Pupils and parents find only staff, their own family and classmates.");
  const person = await pick({ title, find, whenNone: advice, placeholder: gettext("Search by name"), delay: TYPING_PAUSE_MS });
  if (person) picked.push(person);
  return person;
}

/** A promise of a name. The server tells it only to those who may look that person up. */
export async function nameOf(userId, { people = [], query }) {
  const known = [...people, ...picked].find((person) => person.userId === userId);
  const asked = () => request("GET", "people", { query: { userIds: userId, ...query }, quietly: true });
  const [person] = known ? [known] : (await asked().catch(() => ({ items: [] }))).items;
  return person ? person.name : gettext("User %(id)s", { id: userId });
}
