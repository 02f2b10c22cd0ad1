import { el, put, set } from "../dom.js";
import { gettext } from "../i18n.js";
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

  function showSteps(number, steps) {
    put(caption, gettext("Page %(number)s", { number }));
    show(steps);
  }

  /** For a list whose length is known. `turnTo` is given the number of the page to go to. */
  const showPages = (number, pages, turnTo) => showSteps(number, { back: number > 1 && (() => turnTo(number - 1)), on: number < pages && (() => turnTo(number + 1)) });
  return { element, showSteps, showPages };
}
