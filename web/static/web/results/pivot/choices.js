// What the pivot goes by and what it measures, as the address has it, and the controls that change it.

import { control, iconButton, select } from "../../lib/console/components.js";
import { el } from "../../lib/dom.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { follow, go, params } from "../url_state.js";

const OPS = [["mean", pgettext("measure", "Mean")], ["sum", pgettext("measure", "Sum")], ["max", pgettext("measure", "Highest")], ["min", pgettext("measure", "Lowest")]];

/** As the API takes it. */
export function chosen() {
  const { rows, columns, field, op = field ? "mean" : "count" } = params();
  return { rows, columns, measure: { op, field } };
}

export const labelIn = (list, key) => list.find((one) => one.key === key)?.label ?? key;

export function measureLabel({ measures }, { op, field }) {
  if (!field) return gettext("Number of answers");
  return gettext("%(label)s (%(op)s)", { label: labelIn(measures, field), op: new Map(OPS).get(op) ?? gettext("Number of answers") });
}

export function choices({ dimensions, measures }) {
  /** Choosing what the other side has swaps them. */
  function choose(side, other) {
    const now = params();
    const key = inputs[side].value;
    if (key && key === now[other] && now[side]) return swap();
    go({ [side]: key, ...(key === now[other] && { [other]: side === "columns" ? dimensions.find((one) => one.key !== key).key : null }), sort: null, only: null });
  }
  const swap = () => go({ rows: params().columns, columns: params().rows, sort: null });

  function list(entries, first, onchange) {
    const input = select(first ? [["", first]] : [], "", { onchange });
    input.append(...entries.map(({ key, label, ready }) => el("option", { value: key, disabled: !ready }, label, !ready && ` (${gettext("Still being indexed")})`)));
    return input;
  }

  const inputs = {
    rows: list(dimensions, null, () => choose("rows", "columns")),
    columns: list(dimensions, pgettext("pivot columns", "None"), () => choose("columns", "rows")),
    field: list(measures, gettext("Number of answers"), ({ target }) => go({ field: target.value, op: target.value && inputs.op.value, mark: null, only: null })),
    op: select(OPS, "mean", { onchange: ({ target }) => go({ op: target.value }) }),
  };
  const swapButton = iconButton("swap_horiz", gettext("Swap rows and columns"), swap, { look: "" });
  const how = control(gettext("Worked out as"), inputs.op);
  follow(chosen, () => {
    const { rows, columns = "", measure } = chosen();
    [inputs.rows.value, inputs.columns.value, inputs.field.value, inputs.op.value] = [rows, columns, measure.field ?? "", measure.field ? measure.op : "mean"];
    swapButton.disabled = !columns;
    how.hidden = !measure.field;
  });
  const measured = el(".measured", {}, control(gettext("In the cells"), inputs.field), how);
  return el(".pivot-choices.no-print", {}, control(pgettext("pivot", "Rows"), inputs.rows), swapButton, control(pgettext("pivot", "Columns"), inputs.columns), measured);
}
