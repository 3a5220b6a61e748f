// A line chart of the last two minutes.
import { element, fill, shape } from "./dom.js";
import { count } from "./format.js";
import { panel } from "./widgets.js";

const SPAN_MILLISECONDS = 120_000;
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [520, 150, 64, 8, 128];

/** The next of 2, 4, 10, 20, 40 and so on, whose half is whole too. @param {number} most */
function roundedUp(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return power * ([2, 4].find((step) => most <= step * power) ?? 10);
}

/** @param {number} top */
function axes(top) {
  const levels = [0, 0.5, 1].flatMap((share) => {
    const y = BOTTOM - share * (BOTTOM - TOP);
    return [
      shape("line", { class: "grid", x1: LEFT, x2: WIDTH, y1: y, y2: y }),
      shape("text", { x: LEFT - 6, y: y + 4, "text-anchor": "end" }, count(share * top)),
    ];
  });
  return [
    ...levels,
    shape("text", { x: LEFT, y: HEIGHT - 4 }, "2 minutes ago"),
    shape("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, "now"),
  ];
}

export class Chart {
  /** @type {{time: number, values: number[]}[]} */
  #samples = [];
  #picture;

  /** @param {string} title @param {string[]} names Of the lines, if there are several. */
  constructor(title, names = []) {
    const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
    this.#picture = shape("svg", { viewBox, role: "img", "aria-label": title }, ...axes(2));
    const key = names.map((name, place) =>
      element("span", { class: `series-${place}` }, `● ${name}`),
    );
    this.node = panel(title, key, this.#picture);
  }

  clear() {
    this.#samples = [];
  }

  /** @param {number} time @param {number[]} values */
  add(time, values) {
    const start = time - SPAN_MILLISECONDS;
    this.#samples = [...this.#samples.filter((sample) => sample.time >= start), { time, values }];
    const top = roundedUp(Math.max(...this.#samples.flatMap((sample) => sample.values)));
    const traces = values.map((_, place) => {
      const points = this.#samples.map((sample) => [
        LEFT + ((sample.time - start) / SPAN_MILLISECONDS) * (WIDTH - LEFT),
        BOTTOM - (sample.values[place] / top) * (BOTTOM - TOP),
      ]);
      return shape("polyline", { class: `trace series-${place}`, points: points.join(" ") });
    });
    fill(this.#picture, ...axes(top), ...traces);
  }
}
