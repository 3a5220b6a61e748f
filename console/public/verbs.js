// The arguments that the exerciser offers for each verb.
import { tables } from "./tables.js";

/**
 * @typedef {object} Argument
 * @property {string} name As the MQI has it.
 * @property {"text" | "number" | "lines" | "handle" | "choice" | "options"} kind
 * @property {string | number} [initial]
 * @property {[number, string][]} [choices]
 */

/** @param {string[]} groups @returns {[number, string][]} */
function constants(...groups) {
  const all = groups.flatMap((group) => Object.entries(tables.constants[group]));
  return all.sort().map(([name, value]) => [value, name]);
}

/** @param {string} group @param {string[]} initial @returns {Argument} */
function options(group, ...initial) {
  const bits = constants(group).filter(([value]) => value > 0 && (value & (value - 1)) === 0);
  const chosen = initial.reduce(
    (sum, name) => sum | tables.constants[group][`${group}_${name}`],
    0,
  );
  return { name: "Options", kind: "options", choices: bits, initial: chosen };
}

/** @param {string[]} names @returns {Argument[]} */
function texts(...names) {
  return names.map((name) => ({ name, kind: "text" }));
}

/** @param {string[]} names @returns {Argument[]} */
function numbers(...names) {
  return names.map((name) => ({ name, kind: "number" }));
}

/** @type {Argument} */
const handle = { name: "Hobj", kind: "handle" };
/** @type {Argument} */
const selector = {
  name: "Selector",
  kind: "choice",
  choices: constants("MQIA", "MQCA"),
  initial: 3,
};
/** @type {Argument[]} */
const object = [
  {
    name: "ObjectType",
    kind: "choice",
    choices: [
      [1, "MQOT_Q"],
      [8, "MQOT_TOPIC"],
      [5, "MQOT_Q_MGR"],
      [2, "MQOT_NAMELIST"],
      [3, "MQOT_PROCESS"],
    ],
  },
  ...texts("ObjectName", "ObjectQMgrName", "ObjectString"),
];
/** @type {Argument[]} */
const message = [
  { name: "Format", kind: "text", initial: "MQSTR" },
  ...numbers("MsgType", "Persistence", "Priority", "Expiry", "Report"),
  ...texts("MsgId", "CorrelId", "ReplyToQ", "GroupId"),
  ...numbers("MsgFlags"),
  { name: "Buffer", kind: "lines" },
  options("MQPMO", "NO_SYNCPOINT"),
];

/** @type {Record<string, Argument[]>} */
export const VERBS = {
  MQCONN: [],
  MQOPEN: [
    ...object,
    ...texts("DynamicQName", "SelectionString", "AlternateUserId"),
    options("MQOO", "INPUT_SHARED", "OUTPUT", "INQUIRE"),
  ],
  MQPUT: [handle, ...message],
  MQPUT1: [...object, ...message],
  MQGET: [
    handle,
    ...texts("MsgId", "CorrelId", "GroupId"),
    ...numbers("MatchOptions", "WaitInterval", "BufferLength", "CodedCharSetId"),
    options("MQGMO", "NO_SYNCPOINT"),
  ],
  MQINQ: [handle, selector],
  MQSET: [handle, selector, ...numbers("IntAttrs"), ...texts("CharAttrs")],
  MQSUB: [
    ...texts("ObjectName", "ObjectString", "SubName", "SelectionString"),
    ...numbers("Hobj"),
    options("MQSO", "CREATE", "MANAGED"),
  ],
  MQCMIT: [],
  MQBACK: [],
  MQCLOSE: [handle, options("MQCO")],
  MQDISC: [],
};
