// "Who can see this", in the server's own words.

import { el } from "../../dom.js";
import { gettext } from "../../i18n.js";
import { icon } from "../components.js";
import { admin, context } from "../context.js";

/** Of the saved draft. */
export const fetchReaders = () => admin.get(`forms/${context.formUuid}/readers`);

export const readersNotices = ({ readers, guessable }) => [
  el("p.notice.info.readers", {}, icon("visibility"), el("span", {}, readers)),
  guessable && el("p.notice.warn", {}, gettext("Fewer than 5 people are asked, so it may be guessed who gave which answer, though the form is anonymous.")),
];
