// Each channel, with a row for each instance that has a status.
import { command, display } from "../api.js";
import { stateBadge } from "../channel-state.js";
import { element } from "../dom.js";
import { count, visible } from "../format.js";
import { announce, confirm, showDialog } from "../forms.js";
import { KINDS } from "../kinds.js";
import { Table } from "../table.js";
import { address, button, heading, link, pairs, panel, searchBox } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Page } from "../page.js" */

/** @param {Shown} row */
function compressionOf({ compmsg, comphdr, comprate }) {
  const methods = [comphdr, compmsg].map((each) => [each ?? "NONE"].flat()[0]);
  const used = methods.filter((method) => method !== "NONE").join(", ");
  const saved = [comprate].flat()[0];
  return used === "" ? "none" : typeof saved === "number" ? `${used}: saves ${saved}%` : used;
}

/** @param {Shown[]} definitions @param {Shown[]} statuses @returns {Shown[]} */
function joined(definitions, statuses) {
  const withStatus = new Set(statuses.map((each) => each.channel));
  const defined = new Set(definitions.map((each) => each.channel));
  const idle = definitions.filter(
    (each) => !withStatus.has(each.channel) && !each.channel.startsWith("SYSTEM."),
  );
  // Nothing in their status tells apart the instances that come from one host.
  return [...Map.groupBy([...statuses, ...idle], (each) => each.channel)]
    .sort(([one], [other]) => one.localeCompare(other))
    .flatMap(([name, instances]) =>
      instances.map((each, place) => ({
        status: "INACTIVE",
        ...each,
        own: { key: `${name} ${place}`, isDefined: defined.has(name), instances: instances.length },
      })),
    );
}

/** MQSC's displays have square brackets for round ones. @param {Shown} row */
function lastErrorOf({ lasterr = "" }) {
  const text = lasterr.replace(/(?<=\w)\[([^\]]*)\]/g, "($1)");
  return element("span", { class: "bad" }, visible(text));
}

/** @param {Page} page */
export function showChannels(page) {
  /** @type {Shown[]} */
  let rows = [];
  /** @param {Shown} row */
  const keyOf = (row) => row.own.key;
  /** @param {string} verb @param {string} name */
  const order = async (verb, name) => {
    await command(verb, "channel", name);
    announce(`Asked ${name} to ${verb}.`);
    await refresh();
  };
  /** @param {string} key */
  const showAll = (key) => {
    const row = rows.find((each) => keyOf(each) === key) ?? {};
    const known = Object.entries(row).filter(
      ([name, value]) => name !== "own" && String(value).replace(",", "") !== "",
    );
    showDialog(row.channel, (close) => [
      button("Close", close),
      pairs(known.map(([name, value]) => [name.toUpperCase(), String(value)])),
    ]);
  };
  /** @param {Shown} row */
  const actions = (row) => {
    const { channel } = row;
    const ending =
      row.own.instances > 1 ? `All of its ${row.own.instances} instances` : "Its connections";
    const consequence = `${ending} end, and it stays stopped until it is started.`;
    const toggle =
      row.status === "STOPPED" ||
      (row.status === "INACTIVE" && /SDR$|^SVR$|^RQSTR$/.test(row.chltype))
        ? button("Start", () => page.attempt(() => order("start", channel)))
        : button("Stop", () =>
            confirm(`Stop ${channel}?`, "Stop", consequence, () => order("stop", channel)),
          );
    return element(
      "span",
      {},
      toggle,
      " ",
      button("Details", () => showAll(keyOf(row))),
    );
  };
  /** @type {Table<Shown>} */
  const table = new Table(
    [
      [
        "Channel",
        (row) =>
          row.own.isDefined && row.chltype in KINDS
            ? link(row.channel, "objects", row.chltype, row.channel)
            : row.channel,
      ],
      ["Type", (row) => row.chltype],
      ["State", (row) => stateBadge(row.status)],
      ["Partner", (row) => [row.rqmname || row.rappltag, row.conname].filter(Boolean).join(" at ")],
      ["Messages", (row) => (typeof row.msgs === "number" ? count(row.msgs) : ""), "number"],
      ["Compression", compressionOf],
      ["Last error", lastErrorOf, "long roomy"],
      ["Actions", actions, "whole"],
    ],
    keyOf,
    "There are no channels.",
  );
  const filter = () =>
    table.show(
      rows.filter((row) => row.channel.toUpperCase().includes(search.value.toUpperCase())),
    );
  const search = searchBox("Search channels", filter);
  const create = () => (location.hash = address("objects", "SDR"));
  page.show(
    heading("Channels", button("Definitions", create)),
    panel("Instances", [search], table.node),
  );
  const refresh = page.keepFresh(2, async () => {
    const [definitions, statuses] = await Promise.all([
      display("channel", "*", ["conname", "comphdr", "compmsg"]),
      display("chstatus", "*"),
    ]);
    rows = joined(definitions, statuses);
    filter();
  });
}
