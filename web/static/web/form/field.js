// One field with its label, help and error.

import { el, put, set, uniqueId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { RENDERERS, textOf } from "./renderers.js";
import { isEmpty } from "./values.js";

const TAKES_FOCUS = "input:enabled:not([hidden]), textarea, select, button:enabled:not([hidden])";
const TAKES_REQUIRED = "input, textarea, select, [role=radiogroup]";

const offered = (options) => options.filter((one) => !one.disabled).map((one) => ({ ...one, children: one.children && offered(one.children) }));

/** `display` takes the place of the field's renderer, where there is nothing to fill in. */
export function fieldBox(field, given, context, display) {
  const renderer = display || RENDERERS[field.type];
  const required = Boolean(field.required) && !display;
  const offering = (options) => (options && !display ? { ...field, options: offered(options) } : field);
  const asked = offering(field.options);
  const id = uniqueId();
  const tidy = (raw) => (typeof raw === "string" && renderer.tidy ? renderer.tidy(raw) : raw);
  const earlier = tidy(given);
  let value = isEmpty(earlier) || !renderer.fit ? earlier : renderer.fit(asked, earlier);

  const hint = renderer.hint ? renderer.hint(asked) : "";
  const help = el(".fc-help", { id: `${id}-help` }, textOf([field.help, hint].filter(Boolean).join("\n"), field.html));
  const error = el("p.fc-error", { id: `${id}-error` });
  let control = controlOf(asked);
  const element = el(
    `.fc-field.fc-${field.type}-field`,
    { "data-key": field.key, "data-required": required },
    el("label.fc-label", { id: `${id}-label`, for: renderer.grouped ? null : id }, field.label),
    help,
    control.element,
    error,
  );
  let main;
  markMain();
  if (!isEmpty(earlier) && JSON.stringify(value) !== JSON.stringify(earlier)) {
    say(gettext("This question has changed since you answered it. Please check your answer."));
  }

  function controlOf(drawn) {
    const attributes = { id, "aria-labelledby": `${id}-label`, "aria-describedby": `${help.id} ${error.id}` };
    return renderer.control({ field: drawn, value: isEmpty(value) ? undefined : value, change, attributes, context, nest: fieldBox });
  }

  function markMain() {
    main = element.querySelector(`#${id}`) || element;
    if (required && main.matches(TAKES_REQUIRED)) set(main, "aria-required", true);
  }

  /** Draws only the control anew, with this value and these of the field's options. */
  function redraw(next, options) {
    const old = control.element;
    value = isEmpty(next) ? undefined : next;
    control = controlOf(offering(options));
    old.replaceWith(control.element);
    markMain();
    say(error.textContent);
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
    if (!found && required && isEmpty(value)) return gettext("Please answer this question.");
    return found || (context.objection ? context.objection(field) : "");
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

  return { field, element, value: () => value, said: () => error.textContent, check, showError, focus, redraw };
}
