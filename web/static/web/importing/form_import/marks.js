// A lookup form from a sheet of marks, in one pass. The server keeps nothing, so each correction sends the file again.

import { badge, button, checkbox, control, select, table } from "../../lib/console/components.js";
import { context } from "../../lib/console/context.js";
import { formatList } from "../../lib/console/format.js";
import { sharingPath } from "../../lib/console/forms/actions.js";
import { ownForm } from "../../lib/console/random.js";
import { ApiError } from "../../lib/api.js";
import { confirm } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { causeOf, fileChooser, upload } from "../files.js";
import { IMPORTERS } from "../importers.js";
import { sheetControls } from "../sheet_controls.js";
import { notice, redraw, samples, scroller, stepHeading, steps } from "../steps.js";

const PATH = "forms/from-marks";
const LEAVE_OUT = "out";
const box = el(".stack");
const draw = (step, view) => put(box, steps(step, ["file", "check", "result"]), view);

export const importMarks = () => draw("file", chooser());

const chooser = () => fileChooser(IMPORTERS.marks.advice, [], async (file, onProgress) => review(file, await upload(`${PATH}/preview`, { file }, onProgress)));

const pairs = (picks) => Object.entries(picks).map(([row, userId]) => `${row}=${userId ?? ""}`).join(",");
const ticks = (title, boxes, hint) => el("fieldset.control", {}, el("legend", {}, title), el(".row.spaced", {}, boxes), hint && el("p.hint", {}, hint));
const toggled = (list, item, isOn) => (isOn ? [...list, item] : list.filter((each) => each !== item));

function review(file, marks) {
  const name = el("input.input", { value: marks.name, maxlength: 200, "data-name": "name" });
  const [opensAt, closesAt] = ["opensAt", "closesAt"].map((key) => el("input.input", { type: "datetime-local", max: "9998-12-31T23:59", "data-name": key }));
  const { requestId } = ownForm();
  let [accepted, choices] = [{ picks: {} }, { picks: {} }];
  /** The request that got no reply. It may have been published, so only that same one may be sent again. */
  let unsure;

  const shownLetters = () => marks.columns.filter(({ shown }) => shown).map(({ letter }) => letter);
  const pupilName = ({ name, number, className }) => [name, number, marks.classes.length > 1 && className].filter(Boolean).join(" · ");

  async function choose(wanted) {
    choices = wanted;
    const { picks, columns, ...others } = wanted;
    try {
      const proposed = await upload(`${PATH}/preview`, { file, ...others, columns: columns && (columns.join(",") || "-"), pupils: pairs(picks) });
      if (choices !== wanted) return;
      if (name.value === marks.name) name.value = proposed.name;
      [accepted, marks] = [wanted, proposed];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(causeOf(error), "error");
      choices = accepted;
    }
    present();
  }

  const pick = (picks) => choose({ ...choices, classes: choices.classes ?? marks.classes, picks: { ...choices.picks, ...picks } });

  /** Every row is named as the page shows it, so that none goes to a pupil whom the teacher has not seen beside it. */
  function asShown() {
    const { sheet, headerRow, classes, rows } = marks;
    const pupils = pairs(Object.fromEntries(rows.map(({ row, userId }) => [row, userId])));
    return { file, sheet, headerRow, classes, pupils, columns: shownLetters().join(","), name: name.value.trim(), opensAt: opensAt.value, closesAt: closesAt.value, requestId };
  }

  async function publish() {
    if (choices !== accepted || ![opensAt, closesAt].every((input) => input.reportValidity())) return;
    const sent = unsure ?? asShown();
    const shown = formatList(marks.columns.filter((column) => column.shown).map(({ heading, letter }) => heading || letter));
    const question = { title: gettext("Publish “%(name)s”?", { name: sent.name || marks.name }), message: gettext("Each family will see its own child's %(columns)s.", { columns: shown }), action: gettext("Publish") };
    if (!unsure && !(await confirm(question))) return;
    freeze(sent);
    try {
      location.replace(sharingPath(await upload(PATH, sent)));
    } catch (error) {
      const mayHaveArrived = error.status === 0 || error.status >= 500;
      freeze(mayHaveArrived ? sent : undefined, mayHaveArrived);
      throw error;
    }
  }

  function freeze(sent, isLost = false) {
    unsure = sent;
    box.querySelector(".marks").disabled = Boolean(sent);
    put(box.querySelector("[role=alert]"), isLost && notice("warn", gettext("No reply came, so it may or may not be published. Press the button again: that never makes a second form.")));
  }

  function pupilChooser(row) {
    const options = [["", gettext("Choose a pupil…")], [LEAVE_OUT, gettext("Leave this row out")], ...marks.pupils.map((pupil) => [pupil.userId, pupilName(pupil)])];
    // Those with the row's name come first.
    const isNamed = ([, label]) => row.about.replaceAll(" ", "").includes(label.split(" · ")[0].replaceAll(" ", ""));
    const sorted = [...options.slice(0, 2), ...options.slice(2).filter(isNamed), ...options.slice(2).filter((each) => !isNamed(each))];
    const onchange = ({ target: { value } }) => value && pick({ [row.row]: value === LEAVE_OUT ? null : Number(value) });
    const label = gettext("Whose is row %(row)s?", row);
    return select(sorted, row.leftOut ? LEAVE_OUT : String(row.userId ?? ""), { "data-name": `row-${row.row}`, "aria-label": label, onchange });
  }

  function rowToSettle(row) {
    const cells = marks.columns.map(({ heading }, index) => row.cells[index] && `${heading} ${row.cells[index]}`).filter(Boolean);
    const said = el(".stack.tight", {}, el("strong", {}, gettext("Row %(row)s: %(about)s", row)), samples(cells), el("p.hint", {}, row.problem || row.leftOut));
    return el("li", {}, said, pupilChooser(row));
  }

  /** Drawn when it is opened: a whole grade's sheet leaves out hundreds of rows. */
  function leftOutRows(rows) {
    const list = el("ul.to-settle");
    const fill = () => put(list, rows.map(rowToSettle));
    const open = rows.length <= 5 || Boolean(box.querySelector("details.changes")?.open);
    if (open) fill();
    const title = ngettext("%(count)s row is left out", "%(count)s rows are left out", rows.length);
    return el("details.changes", { open, ontoggle: () => list.firstChild || fill() }, el("summary", {}, title), list);
  }

  function matchedRows(rows) {
    const pupils = new Map(marks.pupils.map((pupil) => [pupil.userId, pupil]));
    const shown = (cells) => cells.filter((_, index) => marks.columns[index].shown);
    const headings = [pgettext("import", "Row"), gettext("Pupil"), ...shown(marks.columns).map(({ heading, letter }) => heading || letter)];
    const cells = (row) => [row.row, pupilName(pupils.get(row.userId)), ...shown(row.cells).map((cell) => cell || "—")];
    return el(".matched", {}, scroller(gettext("What each family will see"), table(headings, rows.map(cells))));
  }

  function present() {
    const problems = marks.rows.filter(({ problem }) => problem);
    const leftOut = marks.rows.filter((row) => row.leftOut);
    const matched = marks.rows.filter(({ userId, problem }) => userId && !problem);
    const toSettle = marks.rows.filter((row) => row.problem || (row.userId && row.row in accepted.picks));
    const without = marks.pupils.filter(({ userId }) => !marks.rows.some((row) => row.userId === userId));
    const onClass = (classId) => ({ target }) => choose({ ...choices, picks: {}, classes: toggled(choices.classes ?? marks.classes, classId, target.checked) });
    const onColumn = (letter) => ({ target }) => choose({ ...choices, columns: toggled(choices.columns ?? shownLetters(), letter, target.checked) });
    const classBox = ({ classId, name }) => checkbox(name, { checked: marks.classes.includes(classId), "data-name": classId, onchange: onClass(classId) });
    const columnBox = ({ letter, heading, shown }) => checkbox(heading || badge(letter), { checked: shown, "data-name": letter, onchange: onColumn(letter) });
    const cautions = marks.columns.filter(({ caution }) => caution).map(({ letter, heading, caution }) => el("p.hint", {}, badge(letter), " ", el("strong", {}, heading), " ", caution));
    const leaveAllOut = () => pick(Object.fromEntries(problems.map(({ row }) => [row, null])));
    const zone = gettext("Optional. In the time zone %(timeZone)s.", context);
    const isReady = !problems.length && matched.length > 0 && shownLetters().length > 0;
    const form = el(
      "fieldset.marks.stack",
      {},
      el(".row", {}, stepHeading(file.name), el(".push", {}, sheetControls(marks, (layout) => choose({ ...layout, picks: {} })))),
      ticks(gettext("For which class"), marks.offeredClasses.map(classBox)),
      ticks(gettext("What each family will see"), marks.columns.map(columnBox), gettext("Untick what families should not see, such as a rank.")),
      cautions.length > 0 && el(".stack.tight", {}, el("strong", {}, gettext("Shown to families only if you tick them")), cautions),
      problems.length > 0 && notice("bad", ngettext("%(count)s row needs you to say whose it is.", "%(count)s rows need you to say whose they are.", problems.length)),
      toSettle.length > 0 && el("ul.to-settle", {}, toSettle.map(rowToSettle)),
      problems.length > 2 && el(".row", {}, button(gettext("Leave all of these out"), leaveAllOut, { look: "small" })),
      matched.length > 0
        ? [notice("good", ngettext("%(count)s row has found its pupil.", "%(count)s rows have found their pupils.", matched.length)), matchedRows(matched)]
        : notice("warn", gettext("No row is about a pupil of this class. Check the class, the sheet and the header row.")),
      without.length > 0 && notice("info", gettext("Without a row (%(count)s): %(names)s", { count: without.length, names: formatList(without.map((pupil) => pupil.name), "narrow") })),
      leftOut.length > 0 && leftOutRows(leftOut),
      el(".row.naming", {}, control(gettext("Form name"), name), control(gettext("Opens at"), opensAt, zone), control(gettext("Closes at"), closesAt, zone)),
    );
    const again = button(gettext("Choose another file"), () => redraw(box, importMarks));
    const go = button(gettext("Publish and get the link"), publish, { look: "primary push", disabled: !isReady });
    const why = problems.length > 0 && el("p.hint", {}, gettext("Settle the rows above first."));
    redraw(box, () => draw("check", el(".card.stack", {}, form, el("div", { role: "alert" }), why, el(".row", {}, again, go))));
  }
  present();
}
