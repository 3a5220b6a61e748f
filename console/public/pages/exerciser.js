// Makes one call of the MQI at a time, and shows all that comes back. The connection is the
// server's, and lasts while other pages are looked at.
import { call, ownPath } from "../api.js";
import { element, fill } from "../dom.js";
import { visible } from "../format.js";
import { form } from "../forms.js";
import { messageView, structure } from "../message-view.js";
import { advice, named } from "../tables.js";
import { VERBS } from "../verbs.js";
import {
  badge,
  bar,
  field,
  heading,
  input,
  panel,
  quiet,
  select,
  submitButton,
} from "../widgets.js";

/** @import { Page } from "../page.js" */
/** @import { Argument } from "../verbs.js" */
/** @typedef {{completionCode: number, reasonCode: number, explanation: string, outputs: Record<string, any>}} Answer */

const MOST_KEPT = 20;
/** MQRC_CONNECTION_BROKEN and MQRC_HCONN_ERROR. */
const CONNECTION_HAS_GONE = [2009, 2018];
const results = element("div", { class: "stack", role: "log" });
// The server's connection outlives a reload, and so must the way to it.
const kept = JSON.parse(sessionStorage.getItem("exercise") ?? "{}");
/** @type {number} */
let connection = kept.connection ?? 0;
/** @type {Map<number, string>} What each open handle was opened on. */
const handles = new Map(kept.handles);

export function forgetExercise() {
  connection = 0;
  handles.clear();
  sessionStorage.removeItem("exercise");
}

/** MQDISC alone would commit what the user has left unfinished. */
export async function endExercise() {
  if (connection !== 0) {
    const undone = await call("POST", ownPath(["mqi", "MQBACK"]), { Hconn: connection });
    if (undone.reasonCode === 0) {
      await call("POST", ownPath(["mqi", "MQDISC"]), { Hconn: connection });
    }
  }
}

/** @param {Argument} argument */
function controlFor({ name, kind, initial, choices = [] }) {
  if (kind === "options") {
    const boxes = choices.map(([value, label]) => {
      const box = input(`option ${label}`, {
        type: "checkbox",
        value,
        checked: (Number(initial) & value) !== 0,
      });
      return element("label", {}, box, ` ${label}`);
    });
    return element(
      "fieldset",
      { class: "wide" },
      element("legend", {}, name),
      element("div", { class: "choices" }, ...boxes),
    );
  }
  if (kind === "handle") {
    /** @type {[number, string][]} */
    const open = [...handles].reverse().map(([number, about]) => [number, `${number}: ${about}`]);
    return field(name, select(name, open.length > 0 ? open : [[0, "None is open"]]));
  }
  if (kind === "choice") {
    return field(name, select(name, choices, initial));
  }
  const hint = /^(Msg|Correl|Group)Id$/.test(name) ? "In hexadecimal" : "";
  const control =
    kind === "lines"
      ? element("textarea", { name, rows: 3 })
      : input(name, { type: kind, value: initial });
  return field(name, control, hint);
}

/** A blank field keeps the MQI's default. @param {string} verb @param {Record<string, string>} values */
function argumentsOf(verb, values) {
  /** @type {Record<string, string | number>} */
  const given = VERBS[verb].some(({ kind }) => kind === "options") ? { Options: 0 } : {};
  for (const [name, value] of Object.entries(values)) {
    if (name.startsWith("option ")) {
      given.Options = Number(given.Options) | Number(value);
    } else if (value !== "") {
      given[name] = value;
    }
  }
  return given;
}

/** @param {string} verb @param {Record<string, string | number>} given @param {Answer} answer */
function keepHandles(verb, given, { completionCode, reasonCode, outputs }) {
  if (verb === "MQCONN" || verb === "MQDISC" || CONNECTION_HAS_GONE.includes(reasonCode)) {
    connection = outputs.Hconn ?? 0;
    handles.clear();
  } else if (verb === "MQCLOSE" && completionCode !== 2) {
    handles.delete(Number(given.Hobj));
  }
  const about = visible(
    String(
      outputs.MQOD?.ObjectName || given.ObjectString || given.ObjectName || "the queue manager",
    ),
  );
  if (outputs.Hsub) {
    handles.set(outputs.Hsub, `the subscription to ${about}`);
  }
  if (outputs.Hobj) {
    handles.set(outputs.Hobj, handles.get(outputs.Hobj) ?? about);
  }
  sessionStorage.setItem("exercise", JSON.stringify({ connection, handles: [...handles] }));
}

/** @param {string} verb @param {Answer} answer */
function resultPanel(verb, { completionCode, reasonCode, explanation, outputs }) {
  const { message, ...others } = outputs;
  const completion = ["MQCC_OK", "MQCC_WARNING", "MQCC_FAILED"][completionCode];
  return panel(
    verb,
    [
      reasonCode !== 0 && named("MQRC", reasonCode),
      badge(completion, ["good", "warn", "bad"][completionCode]),
    ],
    explanation !== "" && element("p", { class: "long" }, visible(explanation)),
    reasonCode !== 0 && quiet(advice(reasonCode)),
    structure(others),
    message && messageView(message),
  );
}

/** @param {Page} page */
export function showExerciser(page) {
  const fields = element("div", { class: "fields" });
  const state = element("span", { class: "quiet" });
  const showState = () =>
    fill(state, connection === 0 ? "Not connected" : `Connected, as Hconn ${connection}`);
  const showFields = () => fill(fields, ...VERBS[verb.value].map(controlFor));
  const verb = select("verb", Object.keys(VERBS), connection === 0 ? "MQCONN" : "MQOPEN", {
    "aria-label": "Verb",
    change: showFields,
  });
  /** @param {Record<string, string>} values */
  const submit = async (values) => {
    const name = verb.value;
    const given = argumentsOf(name, values);
    if (name === "MQCONN" && connection !== 0) {
      throw new Error("There is a connection already. MQDISC ends it.");
    }
    /** @type {Answer} */
    const answer = await call(
      "POST",
      ownPath(["mqi", name]),
      name === "MQCONN" ? undefined : { Hconn: connection, ...given },
    );
    keepHandles(name, given, answer);
    showState();
    results.prepend(resultPanel(name, answer));
    results.children[MOST_KEPT]?.remove();
  };
  const note = element(
    "span",
    { class: "quiet" },
    "These are real calls, made with your authority: MQGET removes a message without asking. Blank fields keep their defaults.",
  );
  page.show(
    heading("MQI exerciser", state),
    panel("Call", [verb], form(submit, fields, bar(submitButton("Call"), note))),
    results,
  );
  showState();
  showFields();
}
