// All local queues. The server searches, sorts and pages them, so their number does not matter here.
import { call, ownPath } from "../api.js";
import { element, refill } from "../dom.js";
import { age, count, rate, visible } from "../format.js";
import { Table } from "../table.js";
import { Traffic } from "../traffic.js";
import {
  address,
  bar,
  button,
  figures,
  heading,
  input,
  link,
  panel,
  searchBox,
  select,
} from "../widgets.js";

/** @import { Page } from "../page.js" */
/** @import { Queue, Reading } from "../traffic.js" */

const PAGE_SIZE = 50;
/** @type {[string, string][]} */
const ORDERS = [
  ["name", "By name"],
  ["depth", "Deepest first"],
  ["age", "Oldest message first"],
];

/** @param {Queue} queue */
function fullness({ depth, maxDepth }) {
  const title = `${count(depth)} of ${count(maxDepth)}`;
  return element("meter", { value: depth, max: maxDepth, high: 0.8 * maxDepth, optimum: 0, title });
}

/** @param {Traffic} traffic @returns {Table<Queue>} */
function queueTable(traffic) {
  return new Table(
    [
      [
        "Queue",
        (queue) =>
          element(
            "span",
            { title: visible(queue.description) },
            link(queue.name, "queues", queue.name),
          ),
      ],
      ["Depth", (queue) => count(queue.depth), "number"],
      ["Full", fullness],
      ["Puts/s", (queue) => rate(traffic.rate("puts", queue.name)), "number"],
      ["Gets/s", (queue) => rate(traffic.rate("gets", queue.name)), "number"],
      ["Oldest", (queue) => age(queue.depth === 0 ? null : queue.oldestSeconds), "number"],
      ["Getters", (queue) => count(queue.getters), "number"],
      ["Putters", (queue) => count(queue.putters), "number"],
    ],
    (queue) => queue.name,
    "There is no such queue, or none that you may display.",
  );
}

/** @param {Page} page */
export function showQueues(page) {
  let offset = 0;
  let counted = "";
  /** @param {number} next */
  const turnTo = (next) => {
    offset = next;
    void refresh();
  };
  const traffic = new Traffic();
  const table = queueTable(traffic);
  const search = searchBox("Search queues", () => turnTo(0));
  const order = select("sort", ORDERS, "name", { "aria-label": "Order", change: () => turnTo(0) });
  const system = input("system", { type: "checkbox", change: () => turnTo(0) });
  const previous = button("Previous", () => turnTo(Math.max(0, offset - PAGE_SIZE)));
  const next = button("Next", () => turnTo(offset + PAGE_SIZE));
  const [totals, place] = [element("div"), element("span", { class: "quiet grow" })];
  const create = () => (location.hash = address("objects", "QLOCAL", ""));
  page.show(
    heading("Queues", button("New queue", create, { class: "primary" })),
    totals,
    traffic.node,
    panel(
      "Local queues",
      [element("label", {}, system, " SYSTEM queues"), order, search],
      table.node,
      bar(place, previous, next),
    ),
  );
  const refresh = page.keepFresh(1, async () => {
    const chosen = { search: search.value, system: system.checked ? "yes" : "no" };
    const query = { ...chosen, sort: order.value, offset, limit: PAGE_SIZE };
    /** @type {Reading} */
    const reading = await call("GET", ownPath(["queues"], query));
    if (counted !== JSON.stringify(chosen)) {
      counted = JSON.stringify(chosen);
      traffic.restart();
    }
    traffic.add(reading);
    table.show(reading.queues);
    const last = query.offset + reading.queues.length;
    refill(
      place,
      last > query.offset &&
        `${count(query.offset + 1)} to ${count(last)} of ${count(reading.count)}`,
    );
    previous.disabled = query.offset === 0;
    next.disabled = last >= reading.count;
    refill(
      totals,
      figures([
        ["Queues", count(reading.count)],
        ["Messages", count(reading.depth)],
        ["Puts a second", rate(traffic.rate("puts"))],
        ["Gets a second", rate(traffic.rate("gets"))],
      ]),
    );
  });
}
