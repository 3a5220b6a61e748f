// Logs in, draws the frame, and shows the page that the address names.
import { LOGIN, Refused, call, session } from "./api.js";
import { element, fill } from "./dom.js";
import { form, showDialog, toast } from "./forms.js";
import { Page } from "./page.js";
import { showChannels } from "./pages/channels.js";
import { showClusters } from "./pages/clusters.js";
import { showEditor } from "./pages/editor.js";
import { endExercise, forgetExercise, showExerciser } from "./pages/exerciser.js";
import { showMessage } from "./pages/message.js";
import { showMqsc } from "./pages/mqsc.js";
import { showObjects } from "./pages/objects.js";
import { showQueue } from "./pages/queue.js";
import { showQueues } from "./pages/queues.js";
import { showRefusals } from "./pages/refusals.js";
import { showReplicas } from "./pages/replicas.js";
import { showTopics } from "./pages/topics.js";
import { bar, button, field, heading, input, link, select, submitButton } from "./widgets.js";

/** @typedef {(page: Page, ...parts: string[]) => unknown} Show */

/** @type {Record<string, [title: string, ...byDepth: Show[]]>} */
const SECTIONS = {
  queues: ["Queues", showQueues, showQueue, showMessage],
  topics: ["Topics", showTopics],
  channels: ["Channels", showChannels],
  clusters: ["Clusters", showClusters],
  replicas: ["Replicas", showReplicas],
  objects: ["Objects", showObjects, showObjects, showEditor],
  refusals: ["Refusals", showRefusals],
  mqsc: ["MQSC", showMqsc],
  exerciser: ["MQI exerciser", showExerciser],
};

let page = new Page();

/** @param {Page} shown */
function showNothing(shown) {
  shown.show(heading("There is no such page"));
}

function partsOfAddress() {
  try {
    return (location.hash.slice(2) || "queues").split("/").map(decodeURIComponent);
  } catch {
    return [""];
  }
}

function navigate() {
  if (session.user === "") {
    return;
  }
  const [name, ...parts] = partsOfAddress();
  const [title, ...byDepth] = Object.hasOwn(SECTIONS, name) ? SECTIONS[name] : ["Quoin"];
  document.title = `${title} · ${session.queueManager}`;
  for (const each of document.querySelectorAll("nav > a")) {
    each.ariaCurrent = each.textContent === title ? "page" : null;
  }
  document.querySelector("dialog")?.close();
  const next = new Page();
  page.leave();
  page.node.replaceWith(next.node);
  page = next;
  scrollTo(0, 0);
  void next.attempt(async () => (byDepth[parts.length] ?? showNothing)(next, ...parts));
}

/** @param {string} theme */
function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}

/** @param {string} name @param {string} below */
function brand(name, below) {
  const icon = element("img", { src: "icon.svg", alt: "", width: 30, height: 30 });
  const text = element("div", {}, element("strong", {}, name), element("small", {}, below));
  return element("div", { class: "brand" }, icon, text);
}

function navigation() {
  /** @type {[string, string][]} */
  const themes = [
    ["system", "System colours"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  const theme = select("theme", themes, document.documentElement.dataset.theme, {
    "aria-label": "Colours",
    change: () => useTheme(theme.value),
  });
  // Loading afresh leaves nothing of this user's in the page.
  const logOut = () =>
    endExercise()
      .finally(() => call("DELETE", LOGIN))
      .finally(() => location.reload());
  return element(
    "nav",
    { "aria-label": "Sections" },
    brand(session.queueManager, "Quoin"),
    ...Object.entries(SECTIONS).map(([name, [title]]) => link(title, name)),
    element("footer", {}, theme, button(`Log out ${session.user}`, logOut)),
  );
}

async function enter() {
  const user = (await call("GET", LOGIN)).user[0].name;
  session.queueManager = (await call("GET", "/ibmmq/rest/v3/admin/qmgr")).qmgr[0].name;
  session.user = user;
  const skip = button("Skip to the page", () => page.node.querySelector("h1")?.focus(), {
    class: "skip",
  });
  const side = element("div", { class: "side" }, skip, navigation());
  fill(document.body, element("div", { class: "frame" }, side, page.node), toast);
  navigate();
}

/** @param {unknown} cause */
function showLogin(cause) {
  forgetExercise();
  const user = input("username", { required: true, autocomplete: "username" });
  const password = input("password", { type: "password", autocomplete: "current-password" });
  const isExpected = cause instanceof Refused && cause.status === 401;
  const login = form(
    (values) => call("POST", LOGIN, values).then(enter),
    field("User", user),
    field("Password", password),
    submitButton("Log in"),
    !isExpected && element("p", { class: "fault" }, cause instanceof Error && cause.message),
  );
  fill(document.body, element("main", { class: "login panel" }, brand("Quoin", "Console"), login));
  user.focus();
}

/** Over the page, so that nothing that has been typed there is lost. */
function logInAgain() {
  if (document.querySelector("dialog.relogin")) {
    return;
  }
  const password = input("password", { type: "password", autocomplete: "current-password" });
  const dialog = showDialog("Your login has ended", (close) => [
    form(
      (values) => call("POST", LOGIN, { username: session.user, ...values }).then(close),
      field(`Password of ${session.user}`, password),
      bar(
        element("span", { class: "grow" }),
        button("Change user", () => location.reload()),
        submitButton("Log in"),
      ),
    ),
  ]);
  dialog.className = "relogin";
  dialog.addEventListener("cancel", () => location.reload());
}

addEventListener("hashchange", navigate);
addEventListener("loggedout", logInAgain);
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  const isTyping =
    event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "/" && !isTyping && search instanceof HTMLElement) {
    event.preventDefault();
    search.focus();
  }
});
useTheme(localStorage.getItem("theme") ?? "system");
await enter().catch(showLogin);
