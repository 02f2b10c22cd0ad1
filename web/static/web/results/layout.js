// What the three views of a form's results share: its name, the tabs between them, and whose answers they show.

import { button, emptyState, icon, linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, mayOn, setTitleUnder } from "../lib/console/context.js";
import { designerPath } from "../lib/console/forms/actions.js";
import { chooseForm } from "../lib/console/forms/chooser.js";
import { openShares } from "../lib/console/forms/shares.js";
import { takesValue } from "../form/answer.js";
import "../form/fields/index.js";
import { fieldsOf } from "../form/values.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { scopeNote, showScopes } from "./scope.js";
import { nameStatusesOf } from "./status.js";
import { ANSWERS, PROGRESS, REPORT, address, criteria, follow, keepOutOfAddress, params, statusAsFilter } from "./url_state.js";

/** This page, unless it is the table and I may only count the form's answers. */
const viewFor = (form) => (location.pathname === ANSWERS && !mayOn(form, "read") ? REPORT : location.pathname);

/** `draw(form)` gives the view, or a promise of it. A form is its current schema, and what `formOf` adds. */
export function showResults(draw) {
  const formUuid = params().form;
  if (!formUuid) return chooseForm((form) => address(viewFor(form), { form: form.formUuid }));
  return loadInto(app, async () => {
    let schema;
    try {
      schema = await admin.get("data/schema", { formUuid });
    } catch (error) {
      if (![400, 403, 404, 409].includes(error.status)) throw error;
      const choose = linkButton(gettext("Choose a form"), location.pathname, { look: "primary" });
      return emptyState("search_off", gettext("This form cannot be shown"), error.message, choose);
    }
    const form = formOf(schema);
    keepOutOfAddress(form.sensitiveKeys);
    nameStatusesOf(form);
    if (form.hasSteps) statusAsFilter();
    const allowed = viewFor(schema);
    if (allowed !== location.pathname) return location.replace(allowed + location.search);
    showScopes(form, schema.scopes);
    const view = await draw(form);
    setTitleUnder(location.pathname, form.name);
    return [el(".row.results-top", {}, tabs(form), el(".row.push", {}, scopeNote, formTools(form))), form.anonymous && anonymity(), view];
  });
}

function formOf(schema) {
  const fields = fieldsOf(schema.groups).filter(takesValue);
  const retiredFields = schema.retiredFields.filter(takesValue);
  const sensitiveKeys = [...fields, ...retiredFields].filter((field) => field.sensitive).map(({ key }) => key);
  return { ...schema, fields, retiredFields, sensitiveKeys, anonymous: Boolean(schema.settings.anonymous) };
}

function tabs(form) {
  const counting = [[REPORT, "bar_chart", gettext("Report")], [PROGRESS, "checklist", gettext("Progress")]];
  const views = mayOn(form, "read") ? [[ANSWERS, "table", gettext("Answers")], ...counting] : counting;
  const links = views.map(([path, symbol, label]) => el("a", { "aria-current": path === location.pathname ? "page" : null }, icon(symbol), label));
  follow(params, () => {
    const [{ filters }, { status }] = [params(), criteria()];
    views.forEach(([path], index) => (links[index].href = address(path, { form: params().form, filters, status })));
  });
  return el("nav.tabs.no-print", { "aria-label": gettext("Views of this form") }, links);
}

function formTools(form) {
  async function share() {
    if (!(await openShares(form))) return;
    // A manager may have given up their own share.
    const now = await admin.get("data/schema", { formUuid: form.formUuid }).catch(() => null);
    if (String(now?.abilities) !== String(form.abilities)) location.reload();
  }
  const look = "small no-print";
  return [
    mayOn(form, "design") && linkButton(gettext("Edit the form"), designerPath(form), { look, symbol: "edit" }),
    mayOn(form, "share") && button(gettext("Share"), share, { look, symbol: "group_add" }),
  ];
}

function anonymity() {
  const text = gettext("This form is anonymous. New answers appear five at a time, in random order. Fewer than five appear when the form closes, or by the next day.");
  return el(".notice.info", {}, icon("visibility_off"), el("p", {}, text));
}
