// Defines, alters or deletes one object. Its form comes from the table of attributes.
import { command } from "../api.js";
import { element } from "../dom.js";
import { visible } from "../format.js";
import { announce, confirm, form } from "../forms.js";
import { KINDS, displayKind, spellingOf } from "../kinds.js";
import { tables } from "../tables.js";
import {
  address,
  bar,
  button,
  field,
  heading,
  input,
  link,
  panel,
  select,
  submitButton,
} from "../widgets.js";

/** @import { Parameters, Shown } from "../api.js" */
/** @import { Page } from "../page.js" */
/** @import { Attribute } from "../tables.js" */

/** The attributes that most objects are made for. They come first, in this order. */
const USUAL =
  `DESCR TARGET TARGTYPE RNAME RQMNAME CONNAME XMITQ TOPICSTR DEST MAXDEPTH MAXMSGL DEFPSIST
  USAGE PUT GET BOTHRESH BOQNAME MCAUSER SSLCIPH COMPMSG PORT CONTROL STARTCMD STARTARG APPLICID NAMES
  DEADQ CONNAUTH CHLAUTH REPOS CHCKCLNT CLUSTER`.split(/\s+/);

/** @param {Attribute} attribute @param {Shown} object */
function textOf({ keyword, type }, object) {
  const value = object[keyword.toLowerCase()] ?? "";
  return type === "secret" ? "" : Array.isArray(value) ? value.join(", ") : String(value);
}

/** @param {Attribute} attribute */
function hintFor({ type, limit, words, effect }) {
  const hints = [
    type === "integer" && [limit.replace("..", " to "), ...words].filter(Boolean).join(", "),
    type.endsWith("-list") && "A list, with commas",
    type === "secret" && "Blank leaves it as it is",
    (effect === "stored" || effect === "dormant") && "Has no effect here",
  ];
  return hints.filter(Boolean).join(". ");
}

/** @param {Attribute} attribute @param {string} value */
function fieldFor(attribute, value) {
  const { keyword, type } = attribute;
  const words = type === "flag" ? ["YES", "NO"] : [...new Set([...attribute.words, value])];
  const control =
    type === "enum" || type === "flag"
      ? select(keyword, words, value)
      : input(keyword, { value, type: type === "secret" ? "password" : "text" });
  return field(keyword, control, hintFor(attribute));
}

/**
 * Only what the user has changed, so that another's change meanwhile is not undone.
 * @param {Attribute[]} attributes @param {Shown} object @param {Record<string, string>} values
 */
function changes(attributes, object, values) {
  /** @type {Parameters} */
  const changed = {};
  for (const attribute of attributes) {
    const value = values[attribute.keyword];
    if (value !== textOf(attribute, object).replace(/[\r\n]/g, "")) {
      const items = value.split(",").map((item) => item.trim());
      changed[attribute.keyword] = attribute.type.endsWith("-list") ? items.filter(Boolean) : value;
    }
  }
  return changed;
}

/** @type {Record<string, string | undefined>} */
const ALSO_ON_DELETING = {
  QLOCAL: "The queue must be empty, and not in use.",
  SUB: "If its queue is a managed one, so is every publication that has not been read.",
};

/** @param {Page} page @param {string} kind @param {string} name */
function askToDelete(page, kind, name) {
  const consequence = `Its definition is destroyed. ${ALSO_ON_DELETING[kind] ?? ""}`;
  confirm(`Delete ${name}?`, "Delete", consequence, async () => {
    await command("delete", spellingOf(kind).qualifier, name);
    announce(`Deleted ${name}.`);
    page.leaveFor(address("objects", kind));
  });
}

/** @param {Page} page @param {string} kind @param {string} name Blank for a new one. */
export async function showEditor(page, kind, name) {
  const { qualifier, parameters, nameKey } = spellingOf(kind);
  const isNew = name === "";
  const title = isNew ? `New ${KINDS[kind].toLowerCase()}` : visible(name);
  page.show(heading(title));
  const attributes = tables.kinds[kind].attributes.filter((each) => each.access === "settable");
  const source = isNew ? tables.kinds[kind].template : name;
  // Quoin's own attributes are shown only if they are named.
  const found = await displayKind(
    kind,
    source,
    attributes.filter((each) => each.type !== "secret").map((each) => each.keyword),
  );
  const object = found.find((each) => each[nameKey] === source);
  if (object === undefined) {
    throw new Error(`There is no ${KINDS[kind].toLowerCase()} ${source}.`);
  }
  /** @param {Attribute[]} some @param {Element[]} before */
  const grid = (some, ...before) =>
    element(
      "div",
      { class: "fields" },
      ...before,
      ...some.map((each) => fieldFor(each, textOf(each, object))),
    );
  /** @param {Record<string, string>} values */
  const save = async (values) => {
    const target = isNew ? values.name.trim() : name;
    const all = { ...parameters, ...changes(attributes, object, values) };
    await command(isNew ? "define" : "alter", qualifier, kind === "QMGR" ? undefined : target, all);
    announce(`${isNew ? "Defined" : "Changed"} ${target}.`);
    page.leaveFor(kind === "QLOCAL" ? address("queues", target) : address("objects", kind));
  };
  const usual = USUAL.flatMap((keyword) => attributes.filter((each) => each.keyword === keyword));
  const naming = isNew
    ? [field("Name", input("name", { required: true }), "Its case is kept")]
    : [];
  const remove = button("Delete", () => askToDelete(page, kind, name), { class: "danger" });
  page.show(
    heading(title, link("All of this kind", "objects", kind), !isNew && kind !== "QMGR" && remove),
    form(
      save,
      panel(KINDS[kind], [], grid(usual, ...naming)),
      element(
        "details",
        { class: "panel" },
        element("summary", {}, "Other attributes"),
        grid(attributes.filter((each) => !usual.includes(each))),
      ),
      bar(submitButton(isNew ? "Define" : "Save")),
    ),
  );
}
