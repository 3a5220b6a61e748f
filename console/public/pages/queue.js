// One queue: how busy it is, who has it open, and its messages a page at a time.
import { call, command, display, ownPath } from "../api.js";
import { element, refill } from "../dom.js";
import { age, count, putMoment, rate } from "../format.js";
import { announce, attempt, confirm, faultBox } from "../forms.js";
import { askToPut } from "../putting.js";
import { Table } from "../table.js";
import { named } from "../tables.js";
import { Traffic } from "../traffic.js";
import { address, bar, button, figures, heading, input, link, panel } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Message } from "../message-view.js" */
/** @import { Page } from "../page.js" */
/** @import { Reading } from "../traffic.js" */

/** @param {Message} message */
function remarkOn({ headers: [first], body }) {
  if (first?.format === "MQDEAD") {
    return `${named("MQFB", first.fields.Reason)}, for ${first.fields.DestQName}`;
  }
  if (first?.format === "MQXMIT") {
    return `For ${first.fields.RemoteQName} at ${first.fields.RemoteQMgrName}`;
  }
  return body.format;
}

/** @param {string} queue @returns {Table<Message>} */
function messageTable(queue) {
  /** @param {Message} message */
  const opener = ({ descriptor, token }) =>
    link(putMoment(descriptor.PutDate, descriptor.PutTime) || "No date", "queues", queue, token);
  return new Table(
    [
      ["Put at (UTC)", opener, "whole"],
      ["By", (message) => message.descriptor.PutApplName, "whole"],
      ["Format", remarkOn],
      ["Bytes in all", (message) => count(message.length), "number"],
      ["Backouts", (message) => message.descriptor.BackoutCount, "number"],
      ["Content", ({ body }) => body.text ?? body.hex.replace(/../g, "$& "), "clipped mono"],
    ],
    (message) => message.token,
    "There are no messages to show.",
  );
}

class Browser {
  #queue;
  #table;
  #fault = faultBox();
  /** The token after which each page so far has begun. */
  #starts = [""];
  #lastToken = "";
  /** How many pages have been asked for. Only the answer to the latest is shown. */
  #turns = 0;
  #isSearching = false;
  #counters = "";
  #selector = input("selector", {
    type: "search",
    size: 34,
    placeholder: "Selector, such as colour = 'red'",
    "aria-label": "Selector",
    change: () => void this.#turnTo([""]),
  });
  #previous = button("Previous", () => this.#turnTo(this.#starts.slice(0, -1)));
  #next = button("Next", () => this.#turnTo([...this.#starts, this.#lastToken]));

  /** @param {string} queue */
  constructor(queue) {
    this.#queue = queue;
    this.#table = messageTable(queue);
    const pager = bar(element("span", { class: "grow" }), this.#previous, this.#next);
    const controls = [this.#selector, button("Refresh", () => this.refresh())];
    this.node = panel("Messages", controls, this.#fault, this.#table.node, pager);
  }

  refresh() {
    return this.#turnTo(this.#starts);
  }

  /**
   * Keeps the front of the queue live. A search may read all of it, so that is left to the user.
   * @param {Reading["queues"][number]} queue
   */
  async follow({ depth, puts, gets, uncommitted }) {
    const counters = [depth, puts, gets, uncommitted].join();
    const isAtFront = this.#starts.length === 1 && this.#selector.value === "";
    if (counters !== this.#counters && isAtFront && !this.#isSearching && this.#fault.hidden) {
      this.#counters = counters;
      await this.refresh();
    }
  }

  /** @param {string[]} starts */
  #turnTo(starts) {
    const turn = ++this.#turns;
    this.#isSearching = true;
    return attempt(this.#fault, async () => {
      const query = { after: starts.at(-1) ?? "", selector: this.#selector.value, limit: 25 };
      const path = ownPath(["queues", this.#queue, "messages"], query);
      const [answer] = await Promise.allSettled([call("GET", path)]);
      if (turn !== this.#turns) {
        return;
      }
      this.#isSearching = false;
      if (answer.status === "rejected") {
        throw answer.reason;
      }
      const found = answer.value;
      if (found.hasRestarted) {
        announce("The message before that page has gone, so this is the front of the queue.");
      }
      this.#starts = found.hasRestarted ? [""] : starts;
      this.#lastToken = found.messages.at(-1)?.token ?? "";
      this.#previous.disabled = this.#starts.length === 1;
      this.#next.disabled = !found.hasMore;
      this.#table.show(found.messages);
    });
  }
}

/** @returns {Table<Shown>} */
function handleTable() {
  /** @param {Shown} handle */
  const uses = (handle) =>
    ["input", "output", "browse", "inquire", "set"]
      .filter((use) => handle[use] !== "NO")
      .join(", ");
  return new Table(
    [
      ["Application", (handle) => handle.appltag],
      ["User", (handle) => handle.userid],
      ["Channel", (handle) => handle.channel || "local"],
      ["From", (handle) => handle.conname || (handle.pid ? `process ${handle.pid}` : "")],
      ["Open for", uses],
    ],
    (_, place) => String(place),
    "Nobody has it open.",
  );
}

/** @param {string} name @param {() => unknown} done */
function askToClear(name, done) {
  confirm(`Clear ${name}?`, "Clear", "Every message on it is destroyed, for good.", async () => {
    await command("clear", "qlocal", name);
    announce(`Cleared ${name}.`);
    done();
  });
}

/** @param {Page} page @param {string} name */
export function showQueue(page, name) {
  const [traffic, browser, handles] = [new Traffic(), new Browser(name), handleTable()];
  const totals = element("div");
  const changed = () => Promise.all([refresh(), browser.refresh()]);
  page.show(
    heading(
      name,
      button("Put a message", () => askToPut(name, changed), { class: "primary" }),
      button("Attributes", () => (location.hash = address("objects", "QLOCAL", name))),
      button("Clear", () => askToClear(name, changed), { class: "danger" }),
    ),
    totals,
    traffic.node,
    browser.node,
    panel("Who has it open", [], handles.node),
  );
  void browser.refresh();
  const refresh = page.keepFresh(1, async () => {
    /** @type {Reading} */
    const reading = await call("GET", ownPath(["queues", name]));
    const [queue] = reading.queues;
    if (queue === undefined) {
      throw new Error(
        `There is no local queue ${name} that you may display. Other kinds of queue are under Objects.`,
      );
    }
    traffic.add(reading);
    refill(
      totals,
      figures([
        [`Depth, of ${count(queue.maxDepth)}`, count(queue.depth)],
        ["Oldest message", age(queue.depth === 0 ? null : queue.oldestSeconds)],
        ["Puts a second", rate(traffic.rate("puts"))],
        ["Gets a second", rate(traffic.rate("gets"))],
        ["Uncommitted", count(queue.uncommitted)],
      ]),
    );
    await browser.follow(queue);
    handles.show(await display("qstatus", name, ["all"], { type: "handle" }));
  });
}
