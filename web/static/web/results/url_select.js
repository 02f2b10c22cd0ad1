import { select } from "../console/components.js";
import { follow, go, place } from "./url_state.js";

/** A drop-down for one parameter of the address. The choice "" is its default. */
export function parameter(name, label, choices) {
  const input = select(choices, "", { "aria-label": label, onchange: () => go({ [name]: input.value }) });
  follow(() => place()[name], () => (input.value = place()[name] ?? ""));
  return input;
}
