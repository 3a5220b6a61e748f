// The topic tree, and the subscriptions.
import { display } from "../api.js";
import { count, visible } from "../format.js";
import { askToPublish } from "../putting.js";
import { Table } from "../table.js";
import { address, button, heading, link, panel, searchBox } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Page } from "../page.js" */

/** @returns {Table<Shown>} */
function topicTable() {
  return new Table(
    [
      ["Topic string", (topic) => topic.topicstr || "(the root)", "long"],
      ["Object", (topic) => topic.admin && link(topic.admin, "objects", "TOPIC", topic.admin)],
      ["Publishers", (topic) => count(topic.pubcount), "number"],
      ["Subscriptions", (topic) => count(topic.subcount), "number"],
      ["Retained", (topic) => topic.retained.toLowerCase()],
      ["Cluster", (topic) => topic.cluster],
    ],
    (topic) => topic.topicstr,
    "There are no such topics.",
  );
}

/** @returns {Table<Shown>} */
function subscriptionTable() {
  return new Table(
    [
      ["Name", ({ sub }) => (sub ? link(visible(sub), "objects", "SUB", sub) : "(none)"), "long"],
      ["Topic string", (subscription) => subscription.topicstr, "long"],
      ["Durable", (subscription) => subscription.durable.toLowerCase()],
      [
        "Queue",
        ({ dest, destqmgr }) => (destqmgr ? `${dest} at ${destqmgr}` : link(dest, "queues", dest)),
        "long",
      ],
      ["Selector", (subscription) => subscription.selector, "long"],
      ["Messages", (subscription) => count(subscription.nummsgs ?? 0), "number"],
    ],
    (subscription) => subscription.subid,
    "There are no such subscriptions.",
  );
}

/** @param {Page} page */
export function showTopics(page) {
  const [topics, subscriptions] = [topicTable(), subscriptionTable()];
  const search = searchBox("Search topic strings", () => refresh());
  /** @param {string} kind */
  const creator = (kind) => () => (location.hash = address("objects", kind, ""));
  page.show(
    heading(
      "Topics",
      search,
      button("Publish", () => askToPublish(refresh), { class: "primary" }),
    ),
    panel("Topic tree", [button("New topic", creator("TOPIC"))], topics.node),
    panel("Subscriptions", [button("New subscription", creator("SUB"))], subscriptions.node),
  );
  const refresh = page.keepFresh(3, async () => {
    const [nodes, definitions, statuses] = await Promise.all([
      display("tpstatus", "#", ["admin", "pubcount", "subcount", "retained", "cluster"]),
      display("sub", "*", ["topicstr", "durable", "dest", "destqmgr", "selector"]),
      display("sbstatus", "*", ["nummsgs"]),
    ]);
    const counts = new Map(statuses.map((status) => [status.subid, status.nummsgs]));
    /** @param {Shown} row */
    const fits = (row) => row.topicstr.includes(search.value) && row.sub !== "SYSTEM.DEFAULT.SUB";
    topics.show(nodes.filter(fits));
    subscriptions.show(
      definitions.filter(fits).map((each) => ({ ...each, nummsgs: counts.get(each.subid) })),
    );
  });
}
