import { ApiError } from "../api.js";
import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { gettext } from "../i18n.js";
import { showProblem } from "./components.js";

/**
 * A dialog of `controls`, keyed by the API's field names. It stays open, with each problem at its control,
 * until `submit` succeeds. A promise of what that gave, or of undefined when dismissed.
 */
export function ask({ title, intro, controls = {}, action, submit, wide, holdsWork }) {
  const general = el("p.problem", { role: "alert" });
  const body = el(".stack", { onkeydown }, intro, Object.values(controls), general);

  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    dialog.element.querySelector(".fc-primary").click();
  }

  async function run() {
    try {
      return (await submit()) ?? true;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const problems = error.errors.length ? error.errors : [{ field: error.reason === "code_taken" ? "code" : "", msg: error.message }];
      const nameOf = ({ field }) => field.match(/^\w*/)[0];
      const messages = (belongs) => problems.filter((problem) => belongs(nameOf(problem))).map(({ msg }) => msg).join(" ");
      for (const [name, box] of Object.entries(controls)) showProblem(box, messages((at) => at === name));
      general.textContent = messages((at) => !(at in controls));
      body.querySelector("[aria-invalid]")?.focus();
      return false;
    }
  }

  const actions = [{ label: gettext("Cancel") }, { label: action, kind: "primary", run }];
  const dialog = openDialog({ title, body, actions, wide, holdsWork });
  return dialog.closed;
}

/** For `submit` to throw, when it finds a fault before the API could. */
export const problemAt = (field, msg) => new ApiError({ msg, errors: [{ field, msg }] });
