import { el, put, set } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { iconButton } from "./components.js";

/** Two arrows round `middle`. They stay in the page while it turns, and so keep the focus. */
export function stepper(backLabel, onLabel, middle) {
  let steps = {};
  const back = iconButton("chevron_left", backLabel, () => steps.back && steps.back(), { look: "small no-print" });
  const on = iconButton("chevron_right", onLabel, () => steps.on && steps.on(), { look: "small no-print" });
  const element = el(".row.stepper", { hidden: true }, back, middle, on);

  /** Takes { back, on }. A step that is no function cannot be taken. */
  function show(given) {
    steps = given;
    set(back, "aria-disabled", !steps.back);
    set(on, "aria-disabled", !steps.on);
    element.hidden = !steps.back && !steps.on;
  }
  return { element, show };
}

export function pager() {
  const caption = el("span", { role: "status" });
  const { element, show } = stepper(gettext("Previous page"), gettext("Next page"), caption);
  return {
    element,
    show(number, steps) {
      put(caption, gettext("Page %(number)s", { number }));
      show(steps);
    },
  };
}
