// The pieces that pages are made of.
import { element } from "./dom.js";
import { visible } from "./format.js";

/** @import { Attributes, Child } from "./dom.js" */

/** @param {string[]} parts */
export function address(...parts) {
  return "#/" + parts.map(encodeURIComponent).join("/");
}

/** @param {Child} label @param {string[]} parts */
export function link(label, ...parts) {
  return element("a", { href: address(...parts) }, label);
}

/** @param {string} label @param {() => unknown} action @param {Attributes} attributes */
export function button(label, action, attributes = {}) {
  return element("button", { type: "button", click: () => void action(), ...attributes }, label);
}

/** @param {string} label */
export function submitButton(label) {
  return element("button", { class: "primary" }, label);
}

/** @param {Child[]} children */
export function bar(...children) {
  return element("div", { class: "bar" }, ...children);
}

/** @param {Child[]} children */
export function columns(...children) {
  return element("div", { class: "columns" }, ...children);
}

/** @param {string} title @param {Child[]} controls */
export function heading(title, ...controls) {
  return bar(element("h1", { tabindex: -1 }, title), ...controls);
}

/** @param {string} title @param {Child[]} controls @param {Child[]} content */
export function panel(title, controls, ...content) {
  const top = bar(element("h2", {}, title), ...controls);
  return element("section", { class: "panel", "aria-label": title }, top, ...content);
}

/** @param {Child[]} text */
export function quiet(...text) {
  return element("p", { class: "quiet" }, ...text);
}

/** @param {string} text @param {string} tone One of good, warn, bad and quiet. */
export function badge(text, tone) {
  return element("span", { class: `badge ${tone}` }, text);
}

/** @param {string} label @param {Element} control @param {string} hint */
export function field(label, control, hint = "") {
  const kind = control instanceof HTMLTextAreaElement ? "field wide" : "field";
  const note = hint !== "" && element("small", { "aria-hidden": "true" }, hint);
  control.setAttribute("aria-label", label);
  return element("label", { class: kind }, label, control, note);
}

/** @param {string} name @param {Attributes} attributes */
export function input(name, attributes = {}) {
  return element("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });
}

/** @param {string} label @param {() => unknown} action */
export function searchBox(label, action) {
  const attributes = { type: "search", placeholder: label, "aria-label": label };
  return input("search", { ...attributes, input: () => void action() });
}

/**
 * @param {string} name
 * @param {(string | [string | number, string])[]} choices Each is a value, or a value and its label.
 * @param {string | number} [chosen] @param {Attributes} attributes
 */
export function select(name, choices, chosen, attributes = {}) {
  const options = choices.map((choice) => {
    const [value, label] = typeof choice === "string" ? [choice, choice] : choice;
    return element("option", { value, selected: value === chosen }, label);
  });
  return element("select", { name, ...attributes }, ...options);
}

/** @param {[string, Child][]} entries */
export function pairs(entries) {
  const parts = entries.flatMap(([name, value]) => [
    element("dt", {}, visible(name)),
    element("dd", {}, typeof value === "string" ? visible(value) : value),
  ]);
  return element("dl", { class: "pairs" }, ...parts);
}

/** @param {[string, string][]} entries */
export function figures(entries) {
  const cards = entries.map(([name, value]) =>
    element("div", { class: "panel" }, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { class: "figures" }, ...cards);
}

/** @param {string} text @param {string} label */
export function listing(text, label) {
  return element("pre", { tabindex: 0, role: "group", "aria-label": label }, visible(text));
}
