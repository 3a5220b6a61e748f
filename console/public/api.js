// The queue manager's REST API, which docs/rest.md describes.

/** @typedef {Record<string, any>} Shown What a DISPLAY shows of one object, by keyword in lower case. */
/** @typedef {Record<string, string | number | string[]>} Parameters */

const NOT_AUTHORIZED = 2035;

export const session = { queueManager: "", user: "" };

export class Refused extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {Response} response */
async function refusalIn(response) {
  const problem = (await response.json().catch(() => ({}))).error?.[0];
  const message = problem?.message.replace(/^MQWB\w+: /, "") ?? `HTTP ${response.status}`;
  const more = problem?.explanation ?? message;
  return new Refused(response.status, more === message ? message : `${message}\n${more}`);
}

/**
 * @param {string} method @param {string} path
 * @param {object | string} [body] @param {Record<string, string>} headers
 * @returns {Promise<any>}
 */
export async function call(method, path, body, headers = {}) {
  const isText = typeof body === "string";
  const request = new Request(path, {
    method,
    body: isText ? body : JSON.stringify(body),
    headers: {
      "Content-Type": isText ? "text/plain;charset=utf-8" : "application/json",
      "ibm-mq-rest-csrf-token": "console",
      "X-Requested-With": "console",
      ...headers,
    },
  });
  const response = await fetch(request).catch(() => {
    throw new Refused(0, "The queue manager cannot be reached.");
  });
  if (response.status === 401 && session.user !== "") {
    dispatchEvent(new Event("loggedout"));
  }
  if (!response.ok) {
    throw await refusalIn(response);
  }
  return response.status === 200 ? response.json() : undefined;
}

export const LOGIN = "/ibmmq/rest/v3/login";

/** @param {string[]} parts @param {Record<string, string | number>} query Blank values are left out. */
export function ownPath(parts, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const pairs = given.map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return `/quoin/v1/${parts.map(encodeURIComponent).join("/")}?${pairs.join("&")}`;
}

/** @param {string} area @param {string[]} parts */
export function managerPath(area, ...parts) {
  const rest = [session.queueManager, ...parts].map(encodeURIComponent).join("/");
  return `/ibmmq/rest/v3/${area}/qmgr/${rest}`;
}

/** @param {object} request @returns {Promise<Shown[]>} */
async function entriesFor(request) {
  return (await call("POST", managerPath("admin/action", "mqsc"), request)).commandResponse;
}

/** @param {Shown[]} entries */
function failureAmong(entries) {
  const failed = entries.find((entry) => entry.completionCode !== 0);
  if (failed === undefined) {
    return undefined;
  }
  // A summary of MQSC's syntax is of no help in a form.
  const message = failed.message.join("\n").replace(/\s*AMQ842[67]I.*/s, "");
  return failed.reasonCode === NOT_AUTHORIZED ? new Refused(403, message) : new Error(message);
}

/** @param {string} text @returns {Promise<{text: string[], completionCode: number}[]>} */
export async function runMqsc(text) {
  return /** @type {any} */ (entriesFor({ type: "runCommand", parameters: { command: text } }));
}

/**
 * The server spells the command, so no name or value can add to it.
 * @param {string} verb @param {string} qualifier @param {string} [name] @param {Parameters} parameters
 */
export async function command(verb, qualifier, name, parameters = {}) {
  const request = { type: "runCommandJSON", command: verb, qualifier, name, parameters };
  const failure = failureAmong(await entriesFor(request));
  if (failure) {
    throw failure;
  }
}

/** PCF's reasons for finding nothing: no such object, status, subscription or topic. */
const NOTHING_FOUND = [2085, 2428, 3065, 3200, 3308, 4091];

/**
 * What the user may not display is left out, unless that is all there is.
 * @param {string} qualifier @param {string} [name]
 * @param {string[]} wanted @param {Parameters} parameters
 * @returns {Promise<Shown[]>}
 */
export async function display(qualifier, name, wanted = ["all"], parameters = {}) {
  const entries = await entriesFor({
    type: "runCommandJSON",
    command: "display",
    qualifier,
    name,
    parameters,
    responseParameters: wanted,
  });
  const shown = entries.flatMap((entry) => entry.parameters ?? []);
  const failure = failureAmong(
    entries.filter((entry) => !NOTHING_FOUND.includes(entry.reasonCode)),
  );
  if (shown.length === 0 && failure) {
    throw failure;
  }
  return shown;
}
