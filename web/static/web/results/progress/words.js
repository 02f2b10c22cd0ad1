// People answer a form, but only look at a lookup form.

import { gettext } from "../../lib/i18n.js";
import { isPerSchool } from "../schools.js";

const ANSWERING = {
  share: gettext("Complete"),
  expected: gettext("Expected"),
  done: gettext("Answered"),
  missing: gettext("Still missing"),
  allDone: gettext("Everyone has answered"),
  remind: gettext("Remind those missing"),
  remindQuestion: gettext("Remind those who have not answered?"),
  chatTitle: (parts) => gettext("Still to answer “%(form)s” (%(count)s):", parts),
};

const LOOKING = {
  share: gettext("Share that has looked"),
  expected: gettext("Have a row"),
  done: gettext("Looked at"),
  missing: gettext("Not looked at yet"),
  allDone: gettext("Every family has looked"),
  remind: gettext("Remind the rest"),
  remindQuestion: gettext("Remind the families who have not looked?"),
  chatTitle: (parts) => gettext("Still to look at “%(form)s” (%(count)s):", parts),
};

const BY_SCHOOLS = {
  ...ANSWERING,
  expected: gettext("Schools asked"),
  done: gettext("Schools that answered"),
  missing: gettext("Missing or returned"),
  remind: gettext("Remind the missing schools"),
  remindQuestion: gettext("Remind the schools that are missing or were returned?"),
};

export const wordsFor = (form) => (form.settings.lookup ? LOOKING : isPerSchool(form) ? BY_SCHOOLS : ANSWERING);
