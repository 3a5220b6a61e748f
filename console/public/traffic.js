// Rates and charts, from successive readings of some queues' counters.
import { Chart } from "./chart.js";
import { columns } from "./widgets.js";

/**
 * @typedef {{depth: number, puts: number, gets: number}} Counters
 * @typedef {Counters & {name: string, description: string, maxDepth: number, uncommitted: number,
 *   getters: number, putters: number, oldestSeconds: number | null}} Queue
 * @typedef {Counters & {time: number, count: number, queues: Queue[]}} Reading
 */

export class Traffic {
  #depth = new Chart("Depth");
  #rates = new Chart("Messages a second", ["Put", "Got"]);
  /** @type {Reading[]} The last few, so that a rate does not flicker. */
  #readings = [];
  node = columns(this.#depth.node, this.#rates.node);

  /** For when other queues are being counted. */
  restart() {
    this.#readings = [];
    this.#depth.clear();
    this.#rates.clear();
  }

  /** @param {Reading} reading */
  add(reading) {
    this.#readings = [...this.#readings.slice(-3), reading];
    this.#depth.add(reading.time, [reading.depth]);
    const [puts, gets] = [this.rate("puts"), this.rate("gets")];
    if (puts !== undefined && gets !== undefined) {
      this.#rates.add(reading.time, [puts, gets]);
    }
  }

  /** @param {"puts" | "gets"} counter @param {string} [name] Of one queue; otherwise of all. */
  rate(counter, name) {
    const known = this.#readings.flatMap((reading) => {
      const own = name === undefined ? reading : reading.queues.find((each) => each.name === name);
      return own ? [[reading.time, own[counter]]] : [];
    });
    const [first, last] = [known[0], known.at(-1)];
    return last && last[0] > first[0]
      ? Math.max(0, (1000 * (last[1] - first[1])) / (last[0] - first[0]))
      : undefined;
  }
}
