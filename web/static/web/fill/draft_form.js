// A form with its draft and its button: for a new answer and for a correction alike.

import { renderForm } from "../form/form.js";
import { fieldsOf } from "../form/values.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { removeOldDrafts } from "./draft_storage.js";
import { notice } from "./layout.js";

const STOPS = "input:not([hidden]), select, textarea, button";

let current = null;

/** `send(values)` delivers them; what it throws is shown. The other options are the renderer's. */
export function draftForm(schema, { draft, action, send, ...options }) {
  const submit = el("button.fc-button.fc-primary", { type: "submit" }, action);
  const trouble = el("div", { role: "alert", tabindex: -1 });
  const status = el("p.draft-status");
  const save = () => draft.save(form.typed(), schema.version);
  const form = renderForm(schema, { ...options, finish: submit, onChange: () => element.isConnected && save() });
  const fields = el("fieldset", {}, form.element);
  const element = el("form.draft-form", { novalidate: true, autocomplete: "off", onsubmit, onkeydown }, fields, trouble, status);
  let busy = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    put(trouble);
    put(submit, gettext("Sending…"));
    // Starting over, or choosing another child, would hide a submit that is still waiting.
    const around = Array.from(element.parentNode.querySelectorAll(STOPS)).filter((stop) => !element.contains(stop) && !stop.disabled);
    for (const stop of around) stop.disabled = true;
    await form.settled();
    const error = form.check() && (await deliver());
    for (const stop of around) stop.disabled = false;
    busy = false;
    put(submit, action);
    if (error) showFailure(error);
  }

  async function deliver() {
    save();
    fields.disabled = true; // What was typed from now on would not be in the answer.
    try {
      await send(form.values());
      return null;
    } catch (error) {
      if (!error.reason) throw error;
      return error;
    } finally {
      fields.disabled = false;
    }
  }

  function showFailure({ errors, message }) {
    const messages = errors.length ? form.showErrors(errors).map((error) => error.msg) : [message];
    if (!messages.length) return;
    put(trouble, notice([...messages, gettext("What you filled in is still here.")].join("\n"), ".error"));
    trouble.focus();
  }

  /** Enter goes on to the next input: on a phone it is too easy to press, to let it send the form. */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented || !event.target.matches("input")) return;
    event.preventDefault();
    const stops = Array.from(fields.querySelectorAll(STOPS)).filter((stop) => stop.offsetParent && !stop.disabled);
    stops[stops.indexOf(event.target) + 1].focus();
  }

  let isKept = true;
  current = { draft, isAtRisk: () => element.isConnected && (!isKept || busy || form.isUploading()) };
  draft.onStatus = (where) => {
    isKept = where !== "nowhere";
    const texts = { device: gettext("Draft saved on this device"), server: gettext("Draft saved to your account") };
    put(status, texts[where]);
  };
  return { element: [leftovers(schema, options.values), element], showFailure };
}

/** What was typed for questions that a new version no longer asks, to copy from. */
function leftovers(schema, values = {}) {
  const asked = new Set(fieldsOf(schema.groups).map((field) => field.key));
  const texts = Object.keys(values).filter((key) => !asked.has(key)).map((key) => values[key]).filter((value) => typeof value !== "object");
  const heading = gettext("You had also written this, for questions that are no longer asked:");
  return texts.length > 0 && notice([heading, ...texts].join("\n"), ".warning");
}

removeOldDrafts();

const flush = () => current && current.draft.flush();
window.addEventListener("online", flush);
document.addEventListener("visibilitychange", flush);
window.addEventListener("beforeunload", (event) => {
  if (!current || !current.isAtRisk()) return;
  event.preventDefault();
  event.returnValue = "";
});
