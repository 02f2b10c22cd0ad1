// The form's settings: who fills it, who reads it, when and how often.

import { checkbox } from "../../lib/console/components.js";
import { context, may } from "../../lib/console/context.js";
import { audienceChoices, ownClassesOnly } from "../../lib/console/forms/audience.js";
import { frequency } from "../../form/heading.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { draft } from "../draft/state.js";
import { inputsFor, panel } from "../inputs.js";
import { readersCard } from "./readers.js";
import { retentionEditor } from "./retention.js";
import { rosterEditor } from "./roster.js";
import { readerSettings, staffFillSetting } from "./visibility.js";

const HOUR = 60;
const DAY = 24 * HOUR;
const USUAL_REMINDERS = [30, HOUR, 3 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY];

const card = (title, ...controls) => el("section.card.stack", {}, el("h2.heading", {}, title), el(".settings-grid", {}, controls));

/** Boxes for a setting that is a list. `choices` are [value, label] pairs. */
function ticks(choices, current = [], write) {
  const onchange = () => write(choices.filter((_, index) => boxes[index].control.checked).map(([value]) => value));
  const boxes = choices.map(([value, label]) => checkbox(label, { checked: current.includes(value), onchange }));
  return el(".row.spaced", {}, boxes);
}

function duration(minutes) {
  if (minutes % DAY === 0) return ngettext("%(count)s day", "%(count)s days", minutes / DAY);
  if (minutes % HOUR === 0) return ngettext("%(count)s hour", "%(count)s hours", minutes / HOUR);
  return ngettext("%(count)s minute", "%(count)s minutes", minutes);
}

export function settingsView() {
  const { doc, form, choices } = draft;
  const [parts, inputs] = [inputsFor(doc), inputsFor(doc.settings, "settings.")];
  const fixed = form.version > 0;
  const moment = { type: "datetime-local", max: "9998-12-31T23:59", show: (iso) => iso.slice(0, 16), hint: gettext("In the time zone %(timeZone)s.", context) };
  const reminders = [...new Set([...USUAL_REMINDERS, ...(doc.settings.remindBefore ?? [])])].sort((one, other) => one - other);
  const apps = new Map([[doc.appCode, doc.appCode], [context.defaultAppCode, gettext("None")], ...choices.apps.map(({ appCode, name }) => [appCode, name])]);
  const anonymity = gettext(
    "No names with the answers, and no list of who is missing. Answers are held back until there are 5, the form closes or the day ends. Options cannot have seats. Fixed by the first publishing.",
  );
  const periods = [["", gettext("No limit")], ...["subject", "day", "week", "month"].map((period) => [period, frequency(period)])];

  return el(
    ".stack",
    {},
    fixed && el("p.notice.info", {}, gettext("Settings take effect as soon as they are saved. Only a new audience waits for the next publishing.")),
    card(
      gettext("Who fills it"),
      panel("audience", gettext("Audience"), ticks(audienceChoices(doc.audience, form.classForm), doc.audience, (audience) => parts.write("audience", audience, null, true))),
      form.schId !== 0 && rosterEditor(doc.settings),
      inputs.flag("guardiansFill", gettext("Parents may fill it for their children"), { hint: gettext("One answer is about one child.") }),
      inputs.flag("anonymous", gettext("Anonymous"), { disabled: fixed, hint: anonymity }),
      staffFillSetting(),
    ),
    readersCard(readerSettings()),
    card(
      gettext("When and how often"),
      inputs.text("opensAt", gettext("Opens at"), moment),
      inputs.text("closesAt", gettext("Closes at"), moment),
      inputs.choice("oncePer", gettext("Answers per person"), periods),
      // On the way to "100", a "1" must not fill a form that is collecting.
      inputs.number("maxAnswers", gettext("Limit on all answers"), { whenDone: true, inputmode: "numeric", placeholder: gettext("No limit") }),
      panel(
        "settings.remindBefore",
        gettext("Remind those still missing, this long before the deadline"),
        ticks(reminders.map((minutes) => [minutes, duration(minutes)]), doc.settings.remindBefore, (times) => inputs.write("remindBefore", times)),
      ),
    ),
    card(
      gettext("Filling and afterwards"),
      inputs.flag("paged", gettext("One group per page"), { hint: gettext("Makes a long form easier on a phone.") }),
      inputs.flag("allowEdit", gettext("People may correct or withdraw their answer"), { hint: gettext("While it is pending and the form is open.") }),
      // Giving a published form a period erases answers.
      (!fixed || may("erase") || "retentionDays" in doc.settings) && retentionEditor(doc.settings, inputs),
    ),
    !ownClassesOnly &&
      card(
        gettext("Code and quick app"),
        parts.text("code", gettext("Code"), { keep: true, disabled: fixed, hint: gettext("Fixed by the first publishing.") }),
        parts.choice("appCode", gettext("Quick app"), [...apps], { disabled: fixed, hint: gettext("Fixed by the first publishing.") }),
      ),
  );
}
