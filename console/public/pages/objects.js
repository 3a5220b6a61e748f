// The definitions of one kind.
import { element } from "../dom.js";
import { visible } from "../format.js";
import { KINDS, displayKind, spellingOf } from "../kinds.js";
import { Table } from "../table.js";
import { address, button, heading, input, link, panel, searchBox, select } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Page } from "../page.js" */

/** @param {Page} page */
export async function showObjects(page, kind = "QLOCAL") {
  const { nameKey } = spellingOf(kind);
  const about = kind === "SUB" ? "topicstr" : "descr";
  /** @type {Table<Shown>} */
  const table = new Table(
    [
      ["Name", (object) => link(visible(object[nameKey]), "objects", kind, object[nameKey])],
      [kind === "SUB" ? "Topic string" : "Description", (object) => object[about], "long"],
      [
        "Changed (UTC)",
        (object) => `${object.altdate} ${object.alttime.replaceAll(".", ":")}`,
        "whole",
      ],
    ],
    (object) => object[nameKey],
    "There are none.",
  );
  /** @type {Shown[]} */
  let objects = [];
  const filter = () => {
    /** @param {string} name */
    const fits = (name) =>
      name.toUpperCase().includes(search.value.toUpperCase()) &&
      (system.checked || !name.startsWith("SYSTEM."));
    table.show(objects.filter((object) => fits(object[nameKey])));
  };
  const search = searchBox("Search names", filter);
  const system = input("system", { type: "checkbox", change: filter });
  const kinds = select("kind", Object.entries(KINDS), kind, {
    "aria-label": "Kind",
    // Arrow keys change it at each press, so the focus has to stay here.
    change: () => {
      history.replaceState(null, "", address("objects", kinds.value));
      void page.attempt(() => showObjects(page, kinds.value));
      page.node.querySelector("select")?.focus();
    },
  });
  const create = () => (location.hash = address("objects", kind, ""));
  page.show(
    heading("Objects", kinds, kind !== "QMGR" && button("New", create, { class: "primary" })),
    panel(KINDS[kind], [element("label", {}, system, " SYSTEM objects"), search], table.node),
  );
  objects = await displayKind(kind, "*", [about, "altdate", "alttime"]);
  filter();
}
