// What an import would change, by name, with the choices that are the admin's to make.

import { badge, checkbox } from "../../lib/console/components.js";
import { formatNumber } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { downloadButton } from "../files.js";

/** A longer list starts closed, so that the short ones below it are not missed. */
const OPEN_UP_TO = 10;
const ALWAYS_OPEN = ["renames", "changed"];
/** These send work to approvers, or undo their decisions. */
const WARNINGS = ["newRequests", "restarted"];

/** Writes each tick into `choices`, and then calls `onChoose`. */
export function changeList(job, choices, onChoose) {
  function choose(key, value) {
    choices[key] = value;
    onChoose();
  }

  function entry(key, { name, text, userId }) {
    const words = el("span", {}, name, text && el("span.hint", {}, text));
    if (!userId) return el("li", {}, words);
    function onchange({ target }) {
      const others = choices[key].filter((each) => each !== userId);
      choose(key, (target.checked ? [...others, userId] : others).sort((one, other) => one - other));
    }
    return el("li", {}, checkbox(words, { checked: choices[key].includes(userId), onchange }));
  }

  function section({ key, title, count, entries }) {
    const isSwitch = typeof choices[key] === "boolean";
    return el(
      "details.changes",
      { open: count <= OPEN_UP_TO || ALWAYS_OPEN.includes(key), class: WARNINGS.includes(key) && "warn", "data-section": key },
      el("summary", {}, title, " ", badge(formatNumber(count))),
      isSwitch && el("div", {}, checkbox(key === "emptyCells" ? gettext("Remove these values") : gettext("Import these rows too"), { checked: choices[key], onchange: ({ target }) => choose(key, target.checked) })),
      el("ul.bounded", { tabindex: 0, "aria-label": title }, entries.map((each) => entry(key, each))),
      count > entries.length && el("p.hint", {}, gettext("These are the first %(shown)s.", { shown: formatNumber(entries.length) })),
    );
  }

  const download = el(".row", {}, downloadButton(gettext("Download all the changes"), `imports/${job.id}/changes`));
  return job.changes.length > 0 && [job.changes.map(section), download];
}

export function tickedNames(job, key, userIds) {
  const entries = job.changes.find((section) => section.key === key)?.entries ?? [];
  return entries.filter(({ userId }) => userIds.includes(userId)).map(({ name }) => name);
}
