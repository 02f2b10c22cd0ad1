// A draft form from a table or an XLSForm. The server keeps nothing, so each correction sends the file again.

import { button, control, linkButton, select, showProblem } from "../../lib/console/components.js";
import { admin, mayOn } from "../../lib/console/context.js";
import { designerPath } from "../../lib/console/forms/actions.js";
import { audienceControl, classControl, myClasses, ownClassesOnly } from "../../lib/console/forms/audience.js";
import { codeControl } from "../../lib/console/forms/code.js";
import { AUDIENCES } from "../../lib/console/forms/labels.js";
import { ownForm } from "../../lib/console/random.js";
import { ApiError } from "../../lib/api.js";
import { confirm } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { causeOf, fileChooser, downloadButton, upload } from "../files.js";
import { IMPORTERS, addressOf } from "../importers.js";
import { sheetControls } from "../sheet_controls.js";
import { notice, redraw, stepHeading, steps } from "../steps.js";
import { columnTable, fieldTable, remarkList } from "./preview.js";

const PATH = "forms/from-sheet";
const box = el(".stack");
const draw = (step, view) => put(box, steps(step, ["file", "fields", "result"]), view);
const show = (step, view) => redraw(box, () => draw(step, view));

export const importForm = () => draw("file", chooser());

function chooser() {
  const templates = [
    downloadButton(gettext("Download a sample table"), `${PATH}/template`, { kind: "table" }),
    downloadButton(gettext("Download a sample XLSForm"), `${PATH}/template`, { kind: "xlsform" }),
  ];
  return fileChooser(IMPORTERS.form.advice, templates, async (file, onProgress) => {
    review(file, ...(await Promise.all([upload(`${PATH}/preview`, { file }, onProgress), myClasses()])));
  });
}

function review(file, proposal, mine) {
  const name = el("input.input", { value: proposal.name, maxlength: 200, "data-name": "name" });
  const code = codeControl();
  const [audience, classes] = [audienceControl(ownClassesOnly ? ["STUDENT"] : Object.keys(AUDIENCES)), classControl(mine)];
  const controls = { name: control(gettext("Form name"), name), classes, audience, code };
  const own = ownForm();
  let [accepted, choices] = [{}, {}];

  const sent = ({ types = {}, ...others }) => ({ file, ...others, types: Object.entries(types).map((pair) => pair.join("=")).join(",") });

  async function choose(wanted) {
    choices = wanted;
    try {
      const proposed = await upload(`${PATH}/preview`, sent(wanted));
      if (choices !== wanted) return;
      [accepted, proposal] = [wanted, proposed];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(causeOf(error), "error");
      choices = accepted;
    }
    present();
  }

  async function make() {
    const roles = audience.chosen();
    for (const each of Object.values(controls)) showProblem(each, "");
    if (!roles.length) return showProblem(audience, gettext("Choose at least one."));
    try {
      const { form } = await upload(PATH, { ...sent(choices), name: name.value.trim(), code: code.chosen(), makeCode: true, audience: roles, classes: classes.chosen(), ...own });
      show("result", made(form, file, proposal));
    } catch (error) {
      const at = controls[error.reason === "code_taken" ? "code" : error.errors?.[0]?.field];
      if (!at) throw error;
      showProblem(at, causeOf(error));
      at.querySelector("input")?.focus();
    }
  }

  function present() {
    const { headerRow, languages, language, groups, remarks } = proposal;
    const onLanguage = ({ target }) => choose({ language: target.value });
    const languageControl = languages.length > 1 && control(gettext("Language"), select(languages.map((each) => [each, each]), language, { "data-name": "language", onchange: onLanguage }));
    redraw(box, () =>
      draw(
        "fields",
        el(
          ".card.stack",
          {},
          el(".row", {}, stepHeading(file.name), el(".push", {}, headerRow ? sheetControls(proposal, choose) : languageControl)),
          headerRow ? columnTable(proposal, (letter, type) => choose({ ...choices, types: { ...choices.types, [letter]: type } })) : fieldTable(proposal),
          remarkList(remarks),
          el(".row.naming", {}, Object.values(controls)),
          el(".row", {}, button(gettext("Choose another file"), () => show("file", chooser())), button(gettext("Make the draft"), make, { look: "primary push", disabled: !groups.length })),
        ),
      ),
    );
  }
  present();
}

function made(form, file, { sheet, headerRow, remarks }) {
  const { formUuid, name } = form;
  async function importRows() {
    const question = { title: gettext("Publish the form?"), message: gettext("Answers go only into a published form. Its audience can then fill it in too."), action: gettext("Publish") };
    if (!(await confirm(question))) return;
    await admin.post(`forms/${formUuid}/publish`, {});
    const { id } = await upload("imports", { file, kind: "answers", target: formUuid });
    await admin.post(`imports/${id}/match`, { sheet, headerRow });
    location.assign(addressOf({ id }));
  }
  return el(
    ".card.stack",
    {},
    stepHeading(name),
    notice("good", gettext("The draft is made. Nobody can fill it in until it is published.")),
    remarkList(remarks),
    el(
      ".row",
      {},
      headerRow && mayOn(form, "handle") && button(gettext("Publish it and import the rows as answers"), importRows),
      linkButton(gettext("Open it in the designer"), designerPath(form), { look: "primary push" }),
    ),
  );
}
