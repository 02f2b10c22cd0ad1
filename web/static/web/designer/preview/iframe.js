// Runs inside the designer's phone, and draws what it is sent.

import { deepEqual } from "../../lib/console/equality.js";
import "../../form/fields/index.js";
import { renderForm } from "../../form/form.js";
import { formHeading } from "../../form/heading.js";
import { defaultsOf, fieldsOf } from "../../form/values.js";
import { request } from "../../lib/api.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";

// A designer that was opened before an upgrade must not talk to a preview from after it.
const release = (page) => page.querySelector('script[src$="/web/lib/dom.js"]').src;
if (release(parent.document) !== release(document)) parent.location.reload();

const main = document.querySelector("main");
let form;
let drawn;
/** The designer's last message. */
let sent;

function seatsOf(groups) {
  const seats = ({ options = [] }) => Object.fromEntries(options.filter((option) => "quota" in option).map(({ value, quota }) => [value, quota]));
  return Object.fromEntries(groups.flatMap(({ fields }) => fields).map((field) => [field.key, seats(field)]));
}

async function worked(values) {
  const body = { groups: sent.written, values, ...sent.pupil };
  return (await request("POST", "admin/forms/try", { body, query: { schId: sent.schId }, quietly: true })).values;
}

function draw(schema) {
  const { settings = {}, groups, start } = schema;
  const defaults = { ...defaultsOf(groups), ...start };
  // The designer keeps what the author has tried out. It outlives an edit, so that a conditional field stays in view.
  function tell() {
    const typed = Object.fromEntries(Object.entries(form.typed()).filter(([key, value]) => !deepEqual(value, defaults[key])));
    window.dispatchEvent(new CustomEvent("tried", { detail: { typed, shown: form.values() } }));
  }
  const onclick = () =>
    form.verify().then(
      (isInOrder) => isInOrder && toast(gettext("All is in order. A preview sends nothing.")),
      (error) => toast(gettext("The formats could not be checked: %(cause)s", { cause: error.message }), "error"),
    );
  form = renderForm(schema, {
    values: { ...defaults, ...sent.typed },
    preview: true,
    paged: settings.paged,
    seatsLeft: seatsOf(groups),
    finish: !settings.lookup && el("button.fc-button.fc-primary", { type: "button", onclick }, gettext("Submit")),
    worked,
    onChange: tell,
  });
  window.dispatchEvent(new CustomEvent("tried", { detail: { shown: form.values() } }));
  const top = window.scrollY;
  put(main, formHeading({ ...schema, filling: { settings, answersLeft: settings.maxAnswers } }), form.element);
  window.scrollTo(0, top);
}

window.addEventListener("message", ({ source, origin, data }) => {
  const { schema, written, key } = data;
  if (source !== window.parent || origin !== location.origin || !schema) return;
  // A score follows the right answers, which are in no schema.
  const isRescored = !deepEqual(written, sent?.written) && fieldsOf(schema.groups).some(({ afterSending }) => afterSending);
  sent = data;
  if (isRescored || !deepEqual(schema, drawn)) draw((drawn = schema));
  for (const box of main.querySelectorAll("[data-key]")) box.classList.toggle("being-edited", box.dataset.key === key);
  form.reveal(key);
});
