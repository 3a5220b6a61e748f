// A prompt for MQSC. What was said stays until the console is loaded again.
import { runMqsc } from "../api.js";
import { element } from "../dom.js";
import { visible } from "../format.js";
import { confirm, form } from "../forms.js";
import { bar, heading, input, panel, quiet, submitButton } from "../widgets.js";

/** @import { Page } from "../page.js" */

const MOST_KEPT = 50;
const MOST_SHOWN = 500;
/** Words within quotes count too, since to ask needlessly does no harm. */
const DESTROYING = /^\W*(DELETE|CLEAR|PURGE|RESOLVE|RESET)\b|\bREPLACE\b/i;
const transcript = element("div", { class: "stack", role: "log" });
/** @type {string[]} Newest first. */
const commands = [];

/** The REST API joins a display's lines, as IBM's does. @param {string} text */
function inLines(text) {
  return text.replace(/(?<=\S) {3,}(?=[A-Z]+\b)/g, "\n   ");
}

/** @param {string} text */
async function run(text) {
  const entries = await runMqsc(text);
  const lines = entries
    .slice(0, MOST_SHOWN)
    .map(({ text, completionCode }) =>
      completionCode === 0
        ? element("div", {}, visible(text.map(inLines).join("\n")))
        : element("div", { class: "bad" }, visible(text.join("\n"))),
    );
  const cut =
    entries.length > MOST_SHOWN && quiet(`These are the first ${MOST_SHOWN} of ${entries.length}.`);
  transcript.prepend(
    element("pre", { tabindex: 0 }, element("strong", {}, visible(text)), ...lines, cut),
  );
  transcript.children[MOST_KEPT]?.remove();
  commands.unshift(text);
}

/** @param {Page} page */
export function showMqsc(page) {
  let place = -1;
  const prompt = input("command", {
    class: "mono prompt",
    required: true,
    placeholder: "DISPLAY QLOCAL(*) WHERE(CURDEPTH GT 0)",
    "aria-label": "Command",
  });
  prompt.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step !== undefined) {
      event.preventDefault();
      place = Math.min(Math.max(place + step, -1), commands.length - 1);
      prompt.value = commands[place] ?? "";
    }
  });
  const runAndClear = async () => {
    await run(prompt.value);
    [prompt.value, place] = ["", -1];
  };
  const submit = async () =>
    DESTROYING.test(prompt.value)
      ? confirm("Run this command?", "Run", `${prompt.value} cannot be undone.`, runAndClear)
      : runAndClear();
  const hint = quiet(
    "It runs with your authority. The up and down keys bring back earlier commands.",
  );
  page.show(
    heading("MQSC"),
    panel("Command", [], form(submit, bar(prompt, submitButton("Run"))), hint),
    transcript,
  );
  prompt.focus();
}
