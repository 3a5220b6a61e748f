// Forms, dialogues, and telling the user how an action went.
import { element } from "./dom.js";
import { visible } from "./format.js";
import { bar, button, submitButton } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @typedef {(values: Record<string, string>) => Promise<unknown>} Submit */

export const toast = element("div", { class: "toast", role: "status" });
let toastTimer = 0;

/** @param {string} text */
export function announce(text) {
  toast.textContent = visible(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 5000);
}

export function faultBox() {
  return element("p", { class: "fault", role: "alert", hidden: true });
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Does the work, and shows in the box why it failed, if it did.
 * @param {HTMLElement} box @param {() => Promise<unknown>} work
 */
export async function attempt(box, work) {
  try {
    await work();
    box.hidden = true;
  } catch (error) {
    box.textContent = visible(messageOf(error));
    box.hidden = false;
  }
}

/**
 * It stays as it was filled in if `submit` fails, and takes one submission at a time.
 * @param {Submit} submit @param {Child[]} children
 */
export function form(submit, ...children) {
  const fault = faultBox();
  const made = element("form", { class: "stack" }, ...children, fault);
  made.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (made.ariaBusy !== "true") {
      made.ariaBusy = "true";
      const entries = [...new FormData(made)].map(([name, value]) => [name, String(value)]);
      await attempt(fault, () => submit(Object.fromEntries(entries)));
      made.ariaBusy = null;
    }
  });
  return made;
}

/**
 * @param {string} title @param {(close: () => void) => Child[]} content
 */
export function showDialog(title, content) {
  const dialog = element("dialog", { "aria-label": title, close: () => dialog.remove() });
  const parts = content(() => dialog.close());
  dialog.append(element("div", { class: "stack" }, element("h2", {}, visible(title)), ...parts));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Cancel comes first, so that with no fields a stray Enter destroys nothing.
 * @param {string} title @param {string} verb @param {Child[]} fields @param {Submit} submit
 */
export function ask(title, verb, fields, submit) {
  const cancel = button("Cancel", () => dialog.close());
  /** What has been sent cannot be called back. @param {Record<string, string>} values */
  const send = async (values) => {
    cancel.disabled = true;
    try {
      await submit(values);
      dialog.close();
    } catch (error) {
      if (!dialog.open) {
        announce(`${verb} failed. ${messageOf(error)}`);
      }
      throw error;
    } finally {
      cancel.disabled = false;
    }
  };
  const buttons = bar(element("span", { class: "grow" }), cancel, submitButton(verb));
  const dialog = showDialog(title, () => [form(send, ...fields, buttons)]);
  dialog.addEventListener("cancel", (event) => cancel.disabled && event.preventDefault());
}

/**
 * @param {string} title @param {string} verb @param {string} consequence @param {Submit} submit
 */
export function confirm(title, verb, consequence, submit) {
  ask(title, verb, [element("p", {}, consequence)], submit);
}
