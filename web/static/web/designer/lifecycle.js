// Making, copying, moving, stopping and deleting whole forms.

import { ask, problemAt } from "../console/ask.js";
import { admin } from "../console/context.js";
import { checkbox, control, icon, loadInto } from "../console/parts.js";
import { confirm, openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { freshName } from "./names.js";
import { AUDIENCES } from "./words.js";

const TEMPLATE_ICONS = {
  "leave-request": "event_busy",
  "club-sign-up": "groups",
  "trip-consent": "directions_bus",
  "health-check": "health_and_safety",
  "repair-request": "build",
  "teaching-feedback": "rate_review",
  "family-details": "family_restroom",
};

export const designerPath = (form) => `/admin/forms/${form.formUuid}`;
const openDesigner = (form) => form && location.assign(designerPath(form));

/** A school uses one template many times, so its code alone would soon be taken. */
const freshCode = (stem) => freshName(`${stem.slice(0, 30)}-`, 4);

const codeControl = (input) => control(gettext("Code"), input, gettext("Answer numbers begin with it. Letters, digits, - and _."));

/** Asks for a name and a code, and gives them to `make`. */
function askForNames({ title, name, code, more, make }) {
  const inputs = { name: el("input.input", { value: name, autofocus: true }), code: el("input.input", { value: code }) };
  return ask({
    title,
    controls: { name: control(gettext("Form name"), inputs.name), code: codeControl(inputs.code), ...more },
    action: gettext("Create"),
    submit: () => make({ name: inputs.name.value.trim(), code: inputs.code.value.trim() }),
  });
}

async function create(definition) {
  const boxes = Object.entries(AUDIENCES).map(([value, label]) => checkbox(label, { value, checked: definition.audience.includes(value) }));
  const audience = el("fieldset.control", {}, el("legend", {}, gettext("Who fills it")), el(".row.spaced", {}, boxes), el("p.problem"));
  const chosen = () => boxes.filter((box) => box.control.checked).map((box) => box.control.value);
  const make = (names) => admin.post("forms", { ...definition, ...names, audience: chosen() });
  openDesigner(await askForNames({ title: gettext("New form"), name: definition.name, code: freshCode(definition.code), more: { audience }, make }));
}

export function chooseStart() {
  const blank = { name: "", code: "form", audience: ["STUDENT"], groups: [{ key: freshName("group_"), fields: [] }] };
  const tile = (symbol, title, note, start) =>
    el(
      "button.tile",
      { type: "button", onclick: () => (dialog.close(), start()) },
      icon(symbol),
      el("span", {}, el("strong", {}, title), el("span.hint.excerpt", {}, note)),
    );
  const templateTile = (template) => tile(TEMPLATE_ICONS[template.code] ?? "description", template.name, template.description, () => create(template));
  const templates = el("div");
  const starts = el(
    ".tiles",
    {},
    tile("add", gettext("Blank form"), gettext("Start from nothing."), () => create(blank)),
    tile("data_object", gettext("From a definition file"), gettext("A JSON file downloaded from Form Center."), uploadDefinition),
  );
  const body = el(".stack", {}, starts, el("h3.heading", {}, gettext("Templates")), templates);
  const dialog = openDialog({ title: gettext("New form"), body, wide: true });
  loadInto(templates, async () => el(".tiles", {}, (await admin.get("forms/templates")).items.map(templateTile)));
}

export async function copyForm(form) {
  const name = gettext("%(name)s (copy)", { name: form.name });
  const make = (names) => admin.post(`forms/${form.formUuid}/copy`, names);
  openDesigner(await askForNames({ title: gettext("Copy the form"), name, code: freshCode(form.code), make }));
}

export async function downloadDefinition(form) {
  const definition = await admin.get(`forms/${form.formUuid}/definition`);
  const href = URL.createObjectURL(new Blob([JSON.stringify(definition, null, 2)], { type: "application/json" }));
  el("a", { href, download: `${form.code}.form.json` }).click();
  URL.revokeObjectURL(href);
}

async function definitionIn(file) {
  if (!file) throw problemAt("file", gettext("Choose a file."));
  const definition = await file
    .arrayBuffer()
    .then((bytes) => JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)))
    .catch(() => null);
  if (definition?.form) return definition;
  throw problemAt("file", gettext("This is not a definition in UTF-8. Choose a file made by “Download the definition”."));
}

async function uploadDefinition() {
  const file = el("input.input", { type: "file", accept: ".json,application/json" });
  const code = el("input.input");
  const imported = await ask({
    title: gettext("From a definition file"),
    controls: { file: control(gettext("File"), file), code: control(gettext("Code"), code, gettext("Leave it empty to keep the file's code.")) },
    action: gettext("Create"),
    submit: async () => admin.post("forms/import", await definitionIn(file.files[0]), { code: code.value.trim() }),
  });
  const inlined = imported?.dicts.filter(({ outcome }) => outcome === "inlined").map((dictionary) => dictionary.code);
  if (inlined?.length) {
    const message = gettext("These dictionaries could not be added here, so their items were written into the questions: %(codes)s", { codes: inlined.join(", ") });
    await openDialog({ title: imported.form.name, body: el("p", {}, message), actions: [{ label: gettext("Continue"), kind: "primary" }] }).closed;
  }
  openDesigner(imported?.form);
}

/** Gives the form, unless the person thought better of it. */
export async function disableForm(form) {
  const agreed = await confirm({
    title: gettext("Stop collecting “%(name)s”?", form),
    message: gettext("Nobody can fill it until you resume it. Its answers stay readable."),
    action: gettext("Stop collecting"),
  });
  return agreed && admin.post(`forms/${form.formUuid}/disable`);
}

export const enableForm = (form) => admin.post(`forms/${form.formUuid}/enable`);

export async function deleteForm(form) {
  const agreed = await confirm({
    title: gettext("Delete “%(name)s”?", form),
    message: gettext("Its link stops working. The form and its answers can be restored from the bin."),
    action: gettext("Delete"),
    danger: true,
  });
  if (agreed) await admin.delete(`forms/${form.formUuid}`);
}
