// The replicas of this queue manager, as its leader sees them.
import { display } from "../api.js";
import { element, refill } from "../dom.js";
import { count } from "../format.js";
import { Table } from "../table.js";
import { badge, figures, heading, panel } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Page } from "../page.js" */

/** @param {Shown} replica */
function stateOf({ connactv, insync }) {
  if (connactv !== "YES") {
    return badge("not connected", "bad");
  }
  return insync === "YES" ? badge("in sync", "good") : badge("catching up", "warn");
}

/** @param {Page} page */
export function showReplicas(page) {
  /** @type {Table<Shown>} */
  const table = new Table(
    [
      ["Replica", (replica) => replica.instance],
      ["Role", (replica) => replica.role.toLowerCase()],
      ["Address", (replica) => replica.repladdr],
      ["State", stateOf],
      [
        "KB behind",
        ({ backlog }) => (typeof backlog === "number" ? count(backlog) : "–"),
        "number",
      ],
    ],
    (replica) => replica.instance,
    "This queue manager stands alone. With quoin serve --replica it can survive the loss of its machine.",
  );
  const totals = element("div", { hidden: true });
  page.show(heading("Replicas"), totals, panel("The group", [], table.node));
  page.keepFresh(1, async () => {
    const replicas = await display("qmstatus", undefined, ["all"], { type: "nativeha" });
    const inSync = replicas.filter((replica) => replica.insync === "YES").length;
    const spare = Math.max(0, inSync - Math.ceil(replicas.length / 2));
    table.show(replicas);
    totals.hidden = replicas.length === 0;
    refill(
      totals,
      figures([
        ["In sync", `${inSync} of ${replicas.length}`],
        ["Machines that may still fail", count(spare)],
      ]),
    );
  });
}
