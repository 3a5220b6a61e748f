// One message, and what can be done with it.
import { call, ownPath } from "../api.js";
import { element, fill } from "../dom.js";
import { announce, ask, confirm } from "../forms.js";
import { messageView } from "../message-view.js";
import { address, button, field, heading, input, link, select } from "../widgets.js";

/** @import { Message } from "../message-view.js" */
/** @import { Page } from "../page.js" */

/** @type {[string, string][]} */
const CHARACTER_SETS = [
  ["", "As the message says"],
  ["1208", "UTF-8 (1208)"],
  ["819", "Latin-1 (819)"],
  ["1200", "UTF-16 (1200)"],
  ["37", "EBCDIC, US (37)"],
  ["500", "EBCDIC, international (500)"],
  ["1047", "EBCDIC, z/OS Unix (1047)"],
];

/** @param {Page} page @param {string} queue @param {Message} message */
function actionsOn(page, queue, message) {
  const path = ["queues", queue, "messages", message.token];
  /** @param {string} method @param {string} target @param {string} outcome */
  const act = async (method, target, outcome) => {
    await call(method, target);
    announce(outcome);
    page.leaveFor(address("queues", queue));
  };
  const deadFor = message.headers[0]?.format === "MQDEAD" && message.headers[0].fields.DestQName;
  const retry = () =>
    confirm(
      "Retry this dead letter?",
      "Retry",
      "It goes to the queue that its header names, without the header.",
      () => act("POST", ownPath([...path, "retry"]), `Put the message to ${deadFor}.`),
    );
  const move = () =>
    ask(
      "Move this message",
      "Move",
      [field("To queue", input("to", { required: true }))],
      ({ to }) => act("POST", ownPath([...path, "move"], { to }), `Moved the message to ${to}.`),
    );
  const remove = () =>
    confirm("Delete this message?", "Delete", "It is destroyed, for good.", () =>
      act("DELETE", ownPath(path), "Deleted the message."),
    );
  return [
    deadFor !== false && button("Retry", retry, { class: "primary" }),
    button("Move", move),
    button("Delete", remove, { class: "danger" }),
  ];
}

/** @param {Page} page @param {string} queue @param {string} token */
export async function showMessage(page, queue, token) {
  const content = element("div");
  const load = async () => {
    const path = ownPath(["queues", queue, "messages", token], { ccsid: readAs.value });
    /** @type {Message} */
    const message = await call("GET", path);
    fill(content, messageView(message, readAs));
    return message;
  };
  const readAs = select("ccsid", CHARACTER_SETS, "", {
    "aria-label": "Read as",
    change: () => void page.attempt(load).then(() => readAs.focus()),
  });
  const back = link(`All of ${queue}`, "queues", queue);
  page.show(heading(`A message on ${queue}`, back));
  const message = await load();
  page.show(heading(`A message on ${queue}`, back, ...actionsOn(page, queue, message)), content);
}
