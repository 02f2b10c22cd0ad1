// Builds elements. Strings only ever become text, so nothing that a user typed can turn into markup.

const PROPERTIES = new Set(["value", "checked", "selected"]);

/**
 * el("button.primary", { type: "button", onclick: save, "aria-busy": true }, "Save")
 * Children are nodes, strings, numbers or arrays of them; null, undefined and false are left out.
 */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.append(nodesOf(children));
  for (const [name, value] of Object.entries(attributes || {})) set(element, name, value);
  element.classList.add(...classes);
  if (!element.className) element.removeAttribute("class");
  return element;
}

/** Sets an attribute as `el` does: null, undefined and false remove it, but ARIA spells booleans out. */
export function set(element, name, value) {
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (value === null || value === undefined) element.removeAttribute(name);
  else if (name === "style") Object.assign(element.style, value);
  else if (PROPERTIES.has(name)) element[name] = value;
  else if (typeof value === "boolean" && !name.startsWith("aria-")) {
    if (value) element.setAttribute(name, "");
    else element.removeAttribute(name);
  } else element.setAttribute(name, value);
}

/** Replaces an element's children. */
export function put(element, ...children) {
  const nodes = nodesOf(children);
  element.textContent = "";
  element.append(nodes);
  return element;
}

function nodesOf(children, nodes = document.createDocumentFragment()) {
  for (const child of children) {
    if (Array.isArray(child)) nodesOf(child, nodes);
    else if (child !== null && child !== undefined && child !== false) nodes.append(child);
  }
  return nodes;
}

let lastId = 0;

export function uniqueId() {
  return `fc-${++lastId}`;
}

/** What a template handed over with Django's `json_script` filter. */
export function pageData(id) {
  return JSON.parse(document.getElementById(id).textContent);
}
