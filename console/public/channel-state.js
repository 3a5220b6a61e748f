// How a channel's state is shown.
import { badge } from "./widgets.js";

/** @type {Record<string, string | undefined>} */
const TONES = { RUNNING: "good", INACTIVE: "quiet", RETRYING: "bad", STOPPED: "bad" };

/** @param {string} status */
export function toneOf(status) {
  return TONES[status] ?? "warn";
}

/** @param {string} status */
export function stateBadge(status) {
  return badge(status.toLowerCase(), toneOf(status));
}
