// How MQSC names each kind of object that can be defined.
import { display } from "./api.js";
import { tables } from "./tables.js";

/** @import { Parameters } from "./api.js" */

/** @type {Record<string, string>} */
export const KINDS = {
  QLOCAL: "Local queue",
  QALIAS: "Alias queue",
  QREMOTE: "Remote queue",
  QMODEL: "Model queue",
  TOPIC: "Topic",
  SUB: "Subscription",
  SVRCONN: "Server-connection channel",
  SDR: "Sender channel",
  RCVR: "Receiver channel",
  SVR: "Server channel",
  RQSTR: "Requester channel",
  CLUSSDR: "Cluster-sender channel",
  CLUSRCVR: "Cluster-receiver channel",
  LISTENER: "Listener",
  SERVICE: "Service",
  PROCESS: "Process",
  NAMELIST: "Namelist",
  IDPWOS: "Password check",
  IDPWLDAP: "LDAP password check",
  QMGR: "Queue manager",
};

/** @type {Record<string, [qualifier: string, keyword: string] | undefined>} */
const SUBTYPES = { channel: ["channel", "chltype"], authentication: ["authinfo", "authtype"] };

/** @param {string} kind */
export function spellingOf(kind) {
  if (!Object.hasOwn(KINDS, kind)) {
    throw new Error("There is no such kind of object.");
  }
  const { family, attributes } = tables.kinds[kind];
  const subtype = SUBTYPES[family];
  /** @type {Parameters} */
  const parameters = subtype ? { [subtype[1]]: kind } : {};
  const nameKey = attributes.find((each) => each.access === "name")?.keyword.toLowerCase() ?? "";
  return { qualifier: subtype?.[0] ?? kind, parameters, nameKey };
}

/** @param {string} kind @param {string} name @param {string[]} wanted */
export function displayKind(kind, name, wanted) {
  const { qualifier, parameters } = spellingOf(kind);
  return display(qualifier, kind === "QMGR" ? undefined : name, wanted, parameters);
}
