// What the three views of a form's results share: its name, the tabs between them, and whose answers they show.

import { admin, app, context, may, setTitleUnder } from "../console/context.js";
import { emptyState, icon, linkButton, loadInto } from "../console/parts.js";
import { takesValue } from "../form/answer.js";
import { fieldsOf } from "../form/values.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { chooseForm } from "./chooser.js";
import { ANSWERS, PROGRESS, REPORT, address, follow, place } from "./place.js";

/** `draw(form)` gives the view, or a promise of it. A form is its current schema, and what `formOf` adds. */
export function showResults(draw) {
  const formUuid = place().form;
  if (!formUuid) return chooseForm();
  return loadInto(app, async () => {
    let schema;
    try {
      schema = await admin.get("data/schema", { formUuid });
    } catch (error) {
      if (![400, 404, 409].includes(error.status)) throw error;
      const choose = linkButton(gettext("Choose a form"), location.pathname, { look: "primary" });
      return emptyState("search_off", gettext("This form cannot be shown"), error.message, choose);
    }
    const form = formOf(schema);
    const view = await draw(form);
    setTitleUnder(location.pathname, form.name);
    return [el(".row.results-top", {}, tabs(), scopeNote(form)), view];
  });
}

function formOf(schema) {
  const fields = fieldsOf(schema.groups).filter(takesValue);
  const retiredFields = schema.retiredFields.filter(takesValue);
  const sensitiveKeys = [...fields, ...retiredFields].filter((field) => field.sensitive).map(({ key }) => key);
  return { ...schema, fields, retiredFields, sensitiveKeys, anonymous: Boolean(schema.settings.anonymous) };
}

function tabs() {
  if (!may("read")) return null;
  const views = [[ANSWERS, "table", gettext("Answers")], [REPORT, "bar_chart", gettext("Report")], [PROGRESS, "checklist", gettext("Progress")]];
  const links = views.map(([path, symbol, label]) => el("a", { "aria-current": path === location.pathname ? "page" : null }, icon(symbol), label));
  follow(place, () => {
    const { form, filters, status } = place();
    views.forEach(([path], index) => (links[index].href = address(path, { form, filters, status })));
  });
  return el("nav.tabs.no-print", { "aria-label": gettext("Views of this form") }, links);
}

function scopeNote({ scopes, anonymous }) {
  const note = (symbol, text, tone) => el("p.scope", { class: tone }, icon(symbol), text);
  return el(".row.push", {}, anonymous && note("visibility_off", gettext("Anonymous: nobody can tell who gave which answer")), scopeText(scopes, note));
}

function scopeText(scopes, note) {
  if (context.schId === 0) return note("domain", gettext("Each school keeps its own answers. Switch to a school to read them."));
  if (scopes.includes("ALL")) return note("domain", gettext("You see all of this school's answers"));
  const parts = {
    SELF_SUBMITTED: gettext("answers that you sent"),
    ABOUT_ME: gettext("answers about you"),
    TEACHING_CLASS: gettext("answers about pupils of your classes"),
  };
  const list = new Intl.ListFormat(document.documentElement.lang).format(scopes.map((scope) => parts[scope]));
  return note("lock_person", gettext("You see only %(list)s. A school admin can widen this.", { list }), "narrow");
}
