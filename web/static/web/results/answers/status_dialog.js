// Asking for a status and a remark. What becomes of an earlier remark is the server's rule.

import { checkbox, control } from "../../lib/console/components.js";
import { ask, problemAt } from "../../lib/console/input_dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { STATUSES } from "../status.js";

// A remark that was refused is offered again with its status, once the person has read what changed.
const unsent = new Map();

/** `send({ status, remark })` gives a promise of each answer's outcome, and so does this unless it is called off. */
export function askStatus(form, items, send) {
  const shared = (name) => (items.every((item) => item[name] === items[0][name]) ? items[0][name] : "");
  const selection = items.map((item) => item.answerId).join();
  const first = unsent.get(selection)?.status ?? (shared("status") || "done");
  const choices = STATUSES.map(([value, label]) => checkbox(label, { type: "radio", name: "status", value, checked: value === first }));
  const statuses = el(".row.spaced", { role: "radiogroup", "aria-label": gettext("Status"), onchange: draw }, choices);
  const status = () => statuses.querySelector(":checked").value;
  const input = el("textarea.input", { rows: 3, oninput });
  const rule = gettext("If you leave this empty, an earlier remark stays, unless you undo a rejection or reject what was done.");
  const whenEmpty = el(".stack.tight", {}, el("p.hint", {}, rule), checkbox(gettext("Remove the earlier remark")));
  const removes = whenEmpty.querySelector("input");
  // The earlier remark is there to be corrected, and so only under the status that it was written for.
  const offered = () => (status() === shared("status") ? shared("remark") : "");
  let typed = unsent.get(selection)?.typed;

  function oninput() {
    typed = input.value;
    removes.checked = Boolean(offered());
    draw();
  }

  function draw() {
    if (typed === undefined) input.value = offered();
    whenEmpty.hidden = Boolean(input.value.trim());
  }

  async function submit() {
    const outcomes = await send({ status: status(), remark: input.value.trim() || (removes.checked ? null : "") });
    if (outcomes.every(({ ok }) => ok) || !typed?.trim()) unsent.delete(selection);
    else unsent.set(selection, { status: status(), typed });
    return outcomes;
  }

  input.value = typed ?? "";
  draw();
  const readers = form.anonymous ? gettext("Only staff see it: this form is anonymous.") : gettext("The person who sent the answer sees it.");
  const remark = control(gettext("Remark"), input, readers);
  if (items.some((item) => item.remark)) remark.append(whenEmpty);
  return ask({
    title: ngettext("Set the status of %(count)s answer", "Set the status of %(count)s answers", items.length),
    intro: statuses,
    controls: { remark },
    action: gettext("Save"),
    submit,
  });
}

/** As `askStatus`, but `send` gets only the remark, which is required. */
export function askWhyReturned(items, send) {
  const selection = items.map((item) => item.answerId).join();
  const input = el("textarea.input", { rows: 3, autofocus: true, "aria-required": true, value: unsent.get(selection)?.typed ?? "" });

  async function submit() {
    if (!input.value.trim()) throw problemAt("remark", gettext("Please write a comment first."));
    const outcomes = await send(input.value.trim());
    if (outcomes.every(({ ok }) => ok)) unsent.delete(selection);
    else unsent.set(selection, { status: "rejected", typed: input.value });
    return outcomes;
  }

  return ask({
    title: items.length > 1 ? gettext("Return the answers of %(count)s schools", { count: items.length }) : gettext("Return to %(schoolName)s", items[0]),
    controls: { remark: control(gettext("What needs correcting?"), input, gettext("The school is told, reads this, and can then correct its answer.")) },
    action: pgettext("decision", "Return"),
    submit,
  });
}
