import { badge, button, checkbox, control, emptyState, loadInto, table } from "../lib/console/components.js";
import { admin, app, context, pageActions } from "../lib/console/context.js";
import { ask, problemAt } from "../lib/console/input_dialog.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";

async function edit(entry = { appCode: "", name: "", description: "", enabled: true }) {
  const name = el("input.input", { value: entry.name });
  const appCode = el("input.input", { value: entry.appCode, readonly: Boolean(entry.appCode) });
  const description = el("textarea.input", { rows: 3, value: entry.description });
  const enabled = checkbox(gettext("Offer it in the designer"), { checked: entry.enabled });
  const saved = await ask({
    title: entry.name || gettext("New quick app"),
    controls: {
      name: control(gettext("Name"), name),
      appCode: control(gettext("Code"), appCode, gettext("Letters, digits, - and _. It cannot change later.")),
      description: control(gettext("Description"), description),
      enabled: el(".control", {}, enabled, el("p.problem")),
    },
    action: gettext("Save"),
    async submit() {
      const code = appCode.value.trim();
      if (!entry.appCode) await refuseTakenCode(code);
      return admin.post("apps", { appCode: code, name: name.value, description: description.value, enabled: enabled.control.checked });
    },
  });
  if (saved) draw();
}

/** The API changes the entry that has the code, which is not what "new" means. */
async function refuseTakenCode(code) {
  const { items } = await admin.get("apps");
  if (items.some((entry) => entry.appCode === code && entry.schId === context.schId)) {
    throw problemAt("appCode", gettext("This code is already in use."));
  }
}

const row = (entry) => [
  [el("span.row-title", {}, entry.name), el("p.hint", {}, entry.description)],
  entry.appCode,
  el(".row", {}, entry.enabled ? badge(gettext("Offered"), "good") : badge(gettext("Not offered")), entry.schId === 0 && badge(gettext("Platform"), "info")),
  el(".row-actions", {}, entry.schId === context.schId && button(gettext("Edit"), () => edit(entry), { look: "quiet" })),
];

const addButton = () => button(gettext("New quick app"), () => edit(), { look: "primary", symbol: "add" });

function draw() {
  loadInto(app, async () => {
    const { items } = await admin.get("apps");
    const purpose = gettext("A quick app is a label for sorting forms, such as “Student affairs”. It gives nobody any access.");
    if (!items.length) return emptyState("apps", gettext("No quick apps yet"), purpose, addButton());
    return [el("p.hint", {}, purpose), el(".scroller", {}, table([gettext("Name"), gettext("Code"), gettext("Status"), ""], items.map(row)))];
  });
}

put(pageActions, addButton());
draw();
