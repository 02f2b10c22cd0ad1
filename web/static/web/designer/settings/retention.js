// How long answers are kept. Unlike other settings it waits for a confirmation: a slip here erases answers.

import { button, control } from "../../lib/console/components.js";
import { ask, problemAt } from "../../lib/console/input_dialog.js";
import { numberFrom } from "../../lib/console/options/text.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { panel } from "../inputs.js";

export function retentionEditor(settings, inputs) {
  const summary = el("p");

  function describe() {
    const days = settings.retentionDays;
    put(summary, days ? ngettext("Erased for good %(count)s day after it is sent.", "Erased for good %(count)s days after it is sent.", days) : gettext("Kept for ever."));
  }

  async function change() {
    const input = el("input.input", { inputmode: "numeric", value: settings.retentionDays });
    function submit() {
      const days = numberFrom(input.value);
      if (days !== undefined && !(Number.isInteger(days) && days > 0)) throw problemAt("days", gettext("Give a whole number of days."));
      inputs.write("retentionDays", days);
      describe();
    }
    await ask({
      title: gettext("How long an answer is kept"),
      intro: el("p.notice.warn", {}, gettext("Older answers are erased each night with their files, also those already given. They do not go to the bin, and cannot be brought back.")),
      controls: { days: control(gettext("Days to keep"), input, gettext("Leave it empty to keep answers for ever.")) },
      action: gettext("Save"),
      submit,
    });
  }

  describe();
  return panel("settings.retentionDays", gettext("How long an answer is kept"), el(".row", {}, summary, button(gettext("Change the period"), change, { look: "small" })));
}
