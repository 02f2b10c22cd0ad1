import { el } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { textOf } from "./renderers.js";

export const deadline = (closesAt) => closesAt && gettext("Closes %(time)s", { time: formatTime(closesAt) });

export function frequency(oncePer) {
  const words = {
    subject: gettext("Once per person"),
    school: gettext("Once per school"),
    teacher: gettext("Once for each teacher"),
    day: gettext("Once a day"),
    week: gettext("Once a week"),
    month: gettext("Once a month"),
  };
  return words[oncePer];
}

function approval(steps) {
  const names = steps.map(({ name, conditional }) => (conditional ? gettext("%(step)s (in some cases)", { step: name }) : name));
  return el("p.approval", {}, gettext("Needs approval: %(steps)s", { steps: names.join(" → ") }));
}

/** A form's name and description, the terms on which it is filled, and who will read the answer. */
export function formHeading({ name, description, descriptionHtml, filling: { settings, answersLeft, readers, guessable, steps = [] } }) {
  const left = answersLeft > 0 && ngettext("%(count)s seat left", "%(count)s seats left", answersLeft);
  const terms = [deadline(settings.closesAt), frequency(settings.oncePer), left].filter(Boolean);
  return el(
    "header.card.form-heading",
    {},
    el("h1", {}, name),
    description && el(".description", {}, textOf(description, descriptionHtml)),
    terms.length > 0 && el("p.badges", {}, terms.map((term) => el("span.badge", {}, term))),
    steps.length > 0 && approval(steps),
    settings.anonymous &&
      el(".notice", {}, gettext("This form is anonymous. Your answer is kept without your name, and staff get no list of who has answered. What you write can still give you away.")),
    guessable && el(".notice.warning", {}, gettext("Fewer than 5 people are asked, so readers may guess which answer is yours.")),
    readers && el("section.readers", {}, el("h2", {}, gettext("Who can see this")), el("p", {}, readers)),
  );
}
