import { select } from "../lib/console/components.js";
import { follow, go, params } from "./url_state.js";

/** A drop-down for one parameter of the address. The choice "" is its default. */
export function urlSelect(name, label, choices) {
  const input = select(choices, "", { "aria-label": label, onchange: () => go({ [name]: input.value }) });
  follow(() => params()[name], () => (input.value = params()[name] ?? ""));
  return input;
}
