// A message, laid open: its body, headers, properties and descriptor.
import { element, fill } from "./dom.js";
import { count, hexadecimalLines } from "./format.js";
import { indented } from "./indent.js";
import { Table } from "./table.js";
import { advice, named } from "./tables.js";
import { columns, listing, pairs, panel, quiet, select } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/**
 * @typedef {Record<string, any>} Structure
 * @typedef {{name: string, type: string, value: string}} Property
 * @typedef {{format: string, ccsid: number, length: number, text: string | null,
 *   isTextCut: boolean, hex: string}} Body
 * @typedef {{token: string, length: number, descriptor: Structure, properties: Property[],
 *   headers: {format: string, fields: Structure}[], body: Body, fault: string}} Message
 */

/** @type {Record<string, string | undefined>} */
const GROUPS = { MsgType: "MQMT", Feedback: "MQFB", PutApplType: "MQAT", Reason: "MQFB" };
/** @type {Record<string, string | undefined>} */
const HEADERS = { MQDEAD: "Dead-letter header", MQXMIT: "Transmission header", MQHRF2: "MQRFH2" };

/** @param {string} name @param {any} value @returns {Child} */
function shownValue(name, value) {
  if (typeof value === "object") {
    return structure(value);
  }
  if (/^(MsgId|\w*CorrelId|GroupId|AccountingToken)$/.test(name)) {
    return /^0*$/.test(value) ? "none" : element("span", { class: "identifier" }, value);
  }
  if (name === "Persistence") {
    return `${value} (${["not persistent", "persistent", "as the queue's default"][value]})`;
  }
  const group = GROUPS[name];
  return group === undefined ? value : named(group, value);
}

/** @param {Structure} fields */
export function structure(fields) {
  return pairs(Object.entries(fields).map(([name, value]) => [name, shownValue(name, value)]));
}

/** @param {Body} body @param {Child[]} controls */
function bodyPanel(body, controls) {
  /** @type {Map<string, string>} */
  const views = new Map();
  const laidOut = body.text !== null && !body.isTextCut && indented(body.text);
  if (laidOut) {
    views.set(...laidOut);
  }
  if (body.text !== null) {
    views.set("Text", body.text);
  }
  views.set("Bytes", hexadecimalLines(body.hex));
  const content = element("div");
  const show = () => {
    const isCut = view.value === "Bytes" ? body.hex.length < 2 * body.length : body.isTextCut;
    const facts = `${count(body.length)} bytes, format ${body.format || "none"}, CCSID ${body.ccsid}.`;
    const cut = isCut && " Only the start is shown: quoin browse gives all of it.";
    fill(content, listing(views.get(view.value) ?? "", "Content"), quiet(facts, cut));
  };
  const view = select("view", [...views.keys()], undefined, { "aria-label": "View", change: show });
  show();
  return panel("Body", [...controls, view], content);
}

/** @param {Property[]} properties */
function propertiesPanel(properties) {
  /** @type {Table<Property>} */
  const table = new Table(
    [
      ["Name", (property) => property.name, "long"],
      ["Type", (property) => property.type],
      ["Value", (property) => property.value, "long"],
    ],
    (_, place) => String(place),
    "It has none.",
  );
  return panel("Properties", [], table.show(properties).node);
}

/** @param {Message} message @param {Child[]} bodyControls */
export function messageView(message, ...bodyControls) {
  const headers = message.headers.map(({ format, fields }) => {
    const why = "Reason" in fields && quiet(advice(fields.Reason));
    return panel(HEADERS[format] ?? format, [], structure(fields), why);
  });
  return element(
    "div",
    { class: "stack" },
    message.fault !== "" && element("p", { class: "fault" }, `${message.fault}.`),
    bodyPanel(message.body, bodyControls),
    columns(
      panel("Descriptor", [], structure(message.descriptor)),
      element("div", { class: "stack" }, ...headers, propertiesPanel(message.properties)),
    ),
  );
}
