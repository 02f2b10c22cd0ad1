import { button } from "../../lib/console/components.js";
import { stepper } from "../../lib/console/pager.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { go, params } from "../url_state.js";

// These inputs encode their values as the API does: 2026-12-25, 2026-W52 and 2026-12.
const INPUT_TYPES = { day: "date", week: "week", month: "month" };

/** For a form that is answered once in each day, week or month. `show` takes the API's progress. */
export function periodPicker({ oncePer }) {
  const onchange = () => /^[1-9]\d{3}-/.test(input.value) && go({ period: input.value });
  const input = el("input.input", { type: INPUT_TYPES[oncePer], "aria-label": gettext("Period"), onchange });
  const steps = stepper(gettext("Previous period"), gettext("Next period"), input);
  const now = button(gettext("Back to now"), () => (go({ period: null }), input.focus()), { look: "quiet small" });
  const element = el(".row", { hidden: true }, steps.element, now);

  function show({ period, previousPeriod, nextPeriod }) {
    const step = (to) => to && (() => go({ period: to }));
    element.hidden = !period;
    now.hidden = !params().period;
    if (input.value !== period) input.value = period ?? "";
    steps.show({ back: step(previousPeriod), on: step(nextPeriod) });
    steps.element.hidden = false;
  }
  return { element, show };
}
