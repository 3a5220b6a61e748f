// Each cluster as this member knows it: a picture, its members, and its queues.
import { display, session } from "../api.js";
import { stateBadge, toneOf } from "../channel-state.js";
import { element, refill, shape } from "../dom.js";
import { Table } from "../table.js";
import { heading, panel, quiet } from "../widgets.js";

/** @import { Shown } from "../api.js" */
/** @import { Page } from "../page.js" */

const WIDTH = 900;
const MOST_DRAWN = 12;

/** @param {Shown} member */
function roleOf(member) {
  const role = member.qmtype === "REPOS" ? "full repository" : "member";
  return member.suspend === "YES" ? `${role}, suspended` : role;
}

/** @param {Shown} member */
function isOwn(member) {
  return member.clusqmgr === session.queueManager;
}

/** @param {Shown} member @param {number} x @param {number} y */
function box(member, x, y) {
  const name = member.clusqmgr;
  return shape(
    "g",
    {
      class: [member.qmtype === "REPOS" && "repository", isOwn(member) && "own"]
        .filter(Boolean)
        .join(" "),
      transform: `translate(${x} ${y})`,
    },
    shape("title", {}, `${name}, ${roleOf(member)}`),
    shape("rect", { x: -78, y: -24, width: 156, height: 48, rx: 8 }),
    shape("text", { class: "name", y: -3 }, name.length > 15 ? `${name.slice(0, 14)}…` : name),
    shape("text", { y: 14 }, roleOf(member)),
  );
}

/** This member is in the middle, and each line is its channel to another. @param {Shown[]} members */
function picture(members) {
  /** @param {Shown} member */
  const weight = (member) =>
    Number(member.qmtype === "REPOS") + 2 * Number(toneOf(member.status) === "bad");
  const others = members
    .filter((member) => !isOwn(member))
    .sort((one, other) => weight(other) - weight(one));
  const placed = others.slice(0, MOST_DRAWN).map((member, place, drawn) => {
    const angle = (2 * Math.PI * place) / drawn.length;
    return { member, x: -350 * Math.cos(angle), y: -160 * Math.sin(angle) };
  });
  const reach = 40 + Math.max(0, ...placed.map(({ y }) => Math.abs(y)));
  const viewBox = [-WIDTH / 2, -reach, WIDTH, 2 * reach].join(" ");
  const drawing = shape(
    "svg",
    { class: "map", viewBox, role: "img", "aria-label": "The members, which the table also lists" },
    ...placed.map(({ member, x, y }) =>
      shape("line", { class: toneOf(member.status), x2: x, y2: y }),
    ),
    ...placed.map(({ member, x, y }) => box(member, x, y)),
    ...members
      .filter(isOwn)
      .slice(0, 1)
      .map((member) => box(member, 0, 0)),
  );
  const more =
    others.length > MOST_DRAWN &&
    ` ${others.length - MOST_DRAWN} more members are only in the table.`;
  return [
    drawing,
    quiet(
      "This member is underlined. A solid line is a channel that runs, or if red has failed. A dashed one is idle.",
      more,
    ),
  ];
}

/** @param {Shown[]} members */
function memberTable(members) {
  /** @type {Table<Shown>} */
  const table = new Table(
    [
      ["Member", (member) => member.clusqmgr],
      ["Role", roleOf],
      ["Channel", (member) => member.channel],
      ["Address", (member) => member.conname, "long"],
      ["State", (member) => (isOwn(member) ? "this one" : stateBadge(member.status))],
    ],
    (_, place) => String(place),
    "",
  );
  return table.show(members).node;
}

/** @param {Shown[]} instances */
function instanceTable(instances) {
  /** @type {Table<Shown>} */
  const table = new Table(
    [
      ["Queue", (instance) => instance.queue],
      ["At", (instance) => instance.clusqmgr],
      ["Puts", (instance) => instance.put.toLowerCase()],
      ["Binding", (instance) => instance.defbind],
    ],
    (_, place) => String(place),
    "This member knows of no cluster queues. It learns of one when a program first opens it.",
  );
  return table.show(instances).node;
}

/** @param {Page} page */
export function showClusters(page) {
  const content = element("div", { class: "stack" });
  page.show(heading("Clusters"), content);
  page.keepFresh(3, async () => {
    const [members, instances] = await Promise.all([
      display("clusqmgr", "*", ["qmtype", "status", "suspend", "conname"]),
      display("qcluster", "*", ["cluster", "clusqmgr", "put", "defbind"]),
    ]);
    const panels = [...new Set(members.map((member) => member.cluster))].sort().map((name) => {
      const own = members.filter((member) => member.cluster === name);
      const queues = instanceTable(instances.filter((instance) => instance.cluster === name));
      return panel(
        name,
        [],
        ...picture(own),
        memberTable(own),
        element("h3", {}, "Queues"),
        queues,
      );
    });
    refill(
      content,
      ...panels,
      panels.length === 0 &&
        quiet("This queue manager is in no cluster. To try one, run: quoin cluster demo"),
    );
  });
}
