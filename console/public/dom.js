// Building elements. Every string becomes a text node, so nothing that a user wrote is ever markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes A function listens for the event of its name.
 * @param {Child[]} children
 */
function furnish(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      made.addEventListener(name, value);
    } else if (value !== false && value !== undefined) {
      made.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const present = children.filter((child) => child !== false && child != null);
  parent.replaceChildren(
    ...present.map((child) => (child instanceof Node ? child : String(child))),
  );
}

/**
 * The same, but it leaves a selection or the focus alone if nothing has changed.
 * @param {Element} parent @param {Child[]} children
 */
export function refill(parent, ...children) {
  const draft = /** @type {Element} */ (parent.cloneNode(false));
  fill(draft, ...children);
  if (!draft.isEqualNode(parent)) {
    parent.replaceChildren(...draft.childNodes);
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function shape(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}
