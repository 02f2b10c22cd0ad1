// What the check found, and what the import did.

import { button, linkButton, table } from "../../lib/console/components.js";
import { formatNumber } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { formatTime } from "../../lib/format.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { fetchFile, downloadButton } from "../files.js";
import { IMPORTERS, startOf } from "../importers.js";
import { columnName, notice, scroller, stepHeading } from "../steps.js";

const figures = (...pairs) => el("dl.figures", {}, pairs.map(([label, count]) => el("div", {}, el("dt", {}, label), el("dd", {}, formatNumber(count)))));

function problemList({ id, problems, problemCount }) {
  if (!problemCount) return null;
  const row = ({ row: number, column, heading, msg }) => [number, column && columnName({ letter: column, heading }), msg];
  const headings = [pgettext("import", "Row"), pgettext("import", "Column"), gettext("What is wrong")];
  return [
    scroller(gettext("What is wrong"), table(headings, problems.map(row))),
    problemCount > problems.length && el("p.hint", {}, gettext("These are the first %(shown)s of %(count)s. The marked sheet has them all.", { shown: problems.length, count: problemCount })),
    el(".row", {}, downloadButton(gettext("Download the sheet with its bad cells marked"), `imports/${id}/marked`)),
  ];
}

export function checked(job, acts) {
  const good = job.rows - job.badRows;
  const label = job.badRows
    ? ngettext("Skip the bad rows and import %(count)s row", "Skip the bad rows and import %(count)s rows", good)
    : ngettext("Import %(count)s row", "Import %(count)s rows", good);
  return el(
    ".card.stack",
    {},
    stepHeading(job.fileName),
    job.badRows
      ? notice("bad", ngettext("%(count)s row has problems. Correct it and choose the file again, or skip it.", "%(count)s rows have problems. Correct them and choose the file again, or skip them.", job.badRows))
      : notice(good ? "good" : "warn", good ? gettext("Every row is good, and ready to import.") : gettext("There is no row below the header.")),
    figures([pgettext("import", "Rows"), job.rows], [pgettext("import", "New"), job.newRows], [pgettext("import", "Already here"), good - job.newRows], [pgettext("import", "With problems"), job.badRows]),
    problemList(job),
    el(
      ".row",
      {},
      button(gettext("Choose another file"), acts.discard),
      button(gettext("Back to the columns"), () => acts.showColumns(job)),
      good > 0 && button(label, () => acts.post("start", { skipBadRows: job.badRows > 0 }), { look: job.badRows ? "push" : "primary push" }),
    ),
  );
}

function firstPasswords({ id, passwords, expiresAt }) {
  const text = [
    el("p", {}, ngettext("%(count)s new person has a first password.", "%(count)s new people have a first password.", passwords)),
    el("p", {}, gettext("Keep the file safe. Everyone must change their password at the first login. Until %(time)s you can download it again, with the same passwords; those changed or reset since are left out.", { time: formatTime(expiresAt) })),
  ];
  const download = async () => (await fetchFile("POST", `imports/${id}/passwords`))();
  return notice("warn", el(".stack.tight", {}, text, el(".row", {}, button(gettext("Download the first passwords"), download, { look: "primary", symbol: "key" }))));
}

export function finished(job, acts) {
  const failed = job.state === "failed";
  const [label, address] = IMPORTERS[job.kind].outcome(job.target);
  return el(
    ".card.stack",
    {},
    stepHeading(job.fileName),
    failed ? notice("bad", el("p", {}, job.failure), el("p", {}, gettext("Rows that are already in will not come in twice."))) : notice("good", gettext("The import is finished.")),
    figures([pgettext("import", "Added"), job.added], [pgettext("import", "Updated"), job.updated], [pgettext("import", "Unchanged"), job.unchanged], [pgettext("import", "Skipped"), job.skipped]),
    job.passwords > 0 && firstPasswords(job),
    problemList(job),
    el(
      ".row",
      {},
      linkButton(gettext("Import another file"), startOf(job)),
      failed ? button(gettext("Try again"), () => acts.post("check"), { look: "primary push" }) : linkButton(label, address, { look: job.passwords ? "push" : "primary push" }),
    ),
  );
}
