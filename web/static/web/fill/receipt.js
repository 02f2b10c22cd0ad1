import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { fillUrl, homeLink, link, me, outcome } from "./frame.js";

/** What was sent, and what to do next: above all, the next child. */
export function receipt({ formUuid, name, filling: { settings, subjects, canFillForOthers } }, subject, { answerId, answerNo }) {
  const waiting = subjects.filter(({ userId, answered }) => !answered && ![subject.userId, me.userId].includes(userId));
  const goOn = (child) => link(gettext("Go on with %(name)s", { name: child.name }), fillUrl(formUuid, child.userId), ".fc-primary");
  const details = [
    el("p", {}, name),
    subject.userId !== me.userId && el("p.fc-muted", {}, gettext("For %(name)s", { name: subject.name })),
    answerNo && el("p.answer-number", {}, el("span.fc-muted", {}, gettext("Answer number")), el("strong", {}, answerNo)),
  ];
  const actions = [
    waiting.map(goOn),
    !settings.anonymous && link(gettext("See my answer"), `/a/${answerId}`),
    !waiting.length && (canFillForOthers || !settings.oncePer) && link(gettext("Fill in another"), fillUrl(formUuid)),
    homeLink(waiting.length ? "" : ".fc-primary"),
  ];
  return outcome(gettext("Sent. Thank you!"), details, actions, el(".tick"));
}
