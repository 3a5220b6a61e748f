// What the queue manager has lately refused or warned of, and why.
import { call, ownPath } from "../api.js";
import { element } from "../dom.js";
import { moment, visible } from "../format.js";
import { Table } from "../table.js";
import { advice } from "../tables.js";
import { badge, heading, panel, quiet, searchBox } from "../widgets.js";

/** @import { Page } from "../page.js" */
/** @typedef {{time: number, level: string, text: string}} Notice */

/** @param {Notice} notice */
function reasonIn({ text }) {
  return Number(/ with (\d{4}) \(MQRC/.exec(text)?.[1] ?? 0);
}

/** @param {Notice} notice */
function explained(notice) {
  const reason = reasonIn(notice);
  return element("div", {}, visible(notice.text), reason !== 0 && quiet(advice(reason)));
}

/** @param {Page} page */
export function showRefusals(page) {
  /** @type {Table<Notice>} */
  const table = new Table(
    [
      ["Time (UTC)", (notice) => moment(notice.time), "whole"],
      [
        "Reason",
        (notice) =>
          badge(
            String(reasonIn(notice) || notice.level),
            notice.level === "error" ? "bad" : "warn",
          ),
      ],
      ["What, and why", explained, "long"],
    ],
    (notice) => `${notice.time} ${notice.text}`,
    "Nothing of the kind has been refused since the queue manager started.",
  );
  const search = searchBox("Search the text", () => refresh());
  page.show(
    heading("Refusals"),
    panel("The latest refusals, warnings and errors", [search], table.node),
  );
  const refresh = page.keepFresh(2, async () => {
    /** @type {Notice[]} */
    const notices = (await call("GET", ownPath(["notices"]))).notices;
    table.show(
      notices.filter(({ text }) => text.toUpperCase().includes(search.value.toUpperCase())),
    );
  });
}
