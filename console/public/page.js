// What a page is given: the place for its content, and ways to keep that fresh until it is left.
import { Refused } from "./api.js";
import { element, fill } from "./dom.js";
import { attempt, faultBox } from "./forms.js";

/** @import { Child } from "./dom.js" */

export class Page {
  node = element("main");
  #fault = faultBox();
  #isLeft = false;

  /** @param {Node} heading @param {Child[]} content */
  show(heading, ...content) {
    fill(this.node, heading, this.#fault, ...content);
    if (!this.#isLeft) {
      this.node.querySelector("h1")?.focus({ preventScroll: true });
    }
  }

  /** @param {() => Promise<unknown>} work */
  attempt(work) {
    if (!this.#fault.parentNode) {
      this.node.append(this.#fault);
    }
    return attempt(this.#fault, work);
  }

  /**
   * Runs `work` now, and again after each pause while the page is in sight. A slow answer lengthens
   * the pause, so that watching a queue manager never becomes most of its work. A want of authority
   * ends it, since each refusal is logged.
   * @param {number} seconds @param {() => Promise<unknown>} work
   * @returns {() => Promise<void>} Runs it again as soon as any run that is under way has ended.
   */
  keepFresh(seconds, work) {
    const fault = faultBox();
    this.#fault.after(fault);
    let timer = 0;
    let [isRunning, isWanted, isForbidden] = [false, false, false];
    /** @param {unknown} error */
    const note = (error) => {
      isForbidden = error instanceof Refused && error.status === 403;
      throw error;
    };
    const run = async () => {
      isWanted = true;
      while (isWanted && !isRunning && !this.#isLeft) {
        [isRunning, isWanted, isForbidden] = [true, false, false];
        clearTimeout(timer);
        const began = performance.now();
        await attempt(fault, () => work().catch(note));
        isRunning = false;
        if (!isForbidden) {
          timer = setTimeout(tick, Math.max(1000 * seconds, 4 * (performance.now() - began)));
        }
      }
    };
    const tick = () => {
      if (document.hidden && !this.#isLeft) {
        timer = setTimeout(tick, 1000 * seconds);
      } else {
        void run();
      }
    };
    void run();
    return run;
  }

  /** Goes there, unless the user has meanwhile gone elsewhere. @param {string} address */
  leaveFor(address) {
    if (!this.#isLeft) {
      location.hash = address;
    }
  }

  leave() {
    this.#isLeft = true;
  }
}
