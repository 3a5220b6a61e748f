// The dialogue that puts a message to a queue, or publishes one.
import { call, managerPath } from "./api.js";
import { element } from "./dom.js";
import { announce, ask } from "./forms.js";
import { field, input, select } from "./widgets.js";

function messageFields() {
  /** @type {[string, string][]} */
  const persistence = [
    ["persistent", "Persistent"],
    ["nonPersistent", "Not persistent"],
  ];
  return [
    field("Text", element("textarea", { name: "text", rows: 7, spellcheck: "false" })),
    element(
      "div",
      { class: "fields" },
      field("Persistence", select("persistence", persistence)),
      field(
        "Priority",
        input("priority", { type: "number", min: 0, max: 9 }),
        "Blank for the default",
      ),
      field("Reply to", input("replyTo", { pattern: "[ -~]*" }), "QUEUE or QUEUE@QMGR"),
      field(
        "Correlation id",
        input("correlationId", { pattern: "[ -~]*" }),
        "Text, or ID: and 48 digits",
      ),
    ),
  ];
}

/** @param {string[]} destination @param {Record<string, string>} values */
function send(destination, { text, ...descriptor }) {
  const given = Object.entries(descriptor).filter(([, value]) => value !== "");
  const headers = Object.fromEntries(given.map(([name, value]) => [`ibm-mq-md-${name}`, value]));
  return call("POST", managerPath("messaging", ...destination, "message"), text, headers);
}

/** @param {string} queue @param {() => unknown} done */
export function askToPut(queue, done) {
  ask(`Put a message to ${queue}`, "Put", messageFields(), async (values) => {
    await send(["queue", queue], values);
    announce(`Put a message to ${queue}.`);
    done();
  });
}

/** @param {() => unknown} done */
export function askToPublish(done) {
  const topic = field("Topic string", input("topic", { required: true }));
  ask("Publish a message", "Publish", [topic, ...messageFields()], async ({ topic, ...values }) => {
    await send(["topic", topic], values);
    announce(`Published on ${topic}.`);
    done();
  });
}
