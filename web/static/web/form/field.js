// One field with its label, help and error.

import { el, put, set, uniqueId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { RENDERERS } from "./renderers.js";
import { isEmpty } from "./values.js";

const TAKES_FOCUS = "input:enabled:not([hidden]), textarea, select, button:enabled:not([hidden])";
const TAKES_REQUIRED = "input, textarea, select, [role=radiogroup]";

const offered = (options) => options.filter((one) => !one.disabled).map((one) => ({ ...one, children: one.children && offered(one.children) }));

export function fieldBox(field, given, context) {
  if (field.options) field = { ...field, options: offered(field.options) };
  const renderer = RENDERERS[field.type];
  const id = uniqueId();
  const tidy = (raw) => (typeof raw === "string" && renderer.tidy ? renderer.tidy(raw) : raw);
  const earlier = tidy(given);
  let value = isEmpty(earlier) || !renderer.fit ? earlier : renderer.fit(field, earlier);

  const hint = renderer.hint ? renderer.hint(field) : "";
  const help = el("p.fc-help", { id: `${id}-help` }, [field.help, hint].filter(Boolean).join("\n"));
  const error = el("p.fc-error", { id: `${id}-error` });
  const control = renderer.control({
    field,
    value: isEmpty(value) ? undefined : value,
    change,
    attributes: { id, "aria-labelledby": `${id}-label`, "aria-describedby": `${help.id} ${error.id}` },
    context,
    nest: fieldBox,
  });
  const element = el(
    `.fc-field.fc-${field.type}-field`,
    { "data-key": field.key, "data-required": Boolean(field.required) },
    el("label.fc-label", { id: `${id}-label`, for: renderer.grouped ? null : id }, field.label),
    help,
    control.element,
    error,
  );
  const main = element.querySelector(`#${id}`) || element;
  if (field.required && main.matches(TAKES_REQUIRED)) set(main, "aria-required", true);
  if (!isEmpty(earlier) && JSON.stringify(value) !== JSON.stringify(earlier)) {
    say(gettext("This question has changed since you answered it. Please check your answer."));
  }

  function change(raw) {
    const next = tidy(raw);
    value = isEmpty(next) ? undefined : next;
    say("");
    context.changed();
  }

  function say(message) {
    put(error, message);
    set(element, "data-invalid", Boolean(message));
    set(main, "aria-invalid", message ? true : null);
  }

  function problem() {
    const found = control.problem ? control.problem(value) : "";
    return found || (field.required && isEmpty(value) ? gettext("Please answer this question.") : "");
  }

  function check() {
    const message = problem();
    say(message);
    return !message;
  }

  function showError(message, path = "") {
    if (!control.showError || !control.showError(message, path)) say(message);
  }

  function focus() {
    const within = control.element.querySelector("[data-invalid]") || element;
    const target = within.querySelector(TAKES_FOCUS);
    if (target) target.focus();
  }

  return { field, element, value: () => value, check, showError, focus };
}
