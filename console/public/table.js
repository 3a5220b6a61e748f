// A table that can be shown new rows every second. Only the cells that differ are replaced, so the
// focus and any selection stay where they are.
import { element, fill } from "./dom.js";
import { count, visible } from "./format.js";

/** @import { Child } from "./dom.js" */
/**
 * @template Row
 * @typedef {[heading: string, cell: (row: Row) => Child, style?: string]} Column
 */

const MOST_ROWS = 200;

/** @template Row */
export class Table {
  #columns;
  #keyOf;
  #whenEmpty;
  #body = element("tbody");
  #remark = element("p", { class: "quiet" });
  #table;
  /** @type {Map<string, HTMLTableRowElement>} */
  #rows = new Map();

  /**
   * @param {Column<Row>[]} columns
   * @param {(row: Row, place: number) => string} keyOf @param {string} whenEmpty
   */
  constructor(columns, keyOf, whenEmpty) {
    this.#columns = columns;
    this.#keyOf = keyOf;
    this.#whenEmpty = whenEmpty;
    const headings = columns.map(([text, , style]) =>
      element("th", { scope: "col", class: style === "number" ? style : undefined }, text),
    );
    const head = element("thead", {}, element("tr", {}, ...headings));
    this.#table = element("table", { hidden: true }, head, this.#body);
    this.node = element("div", { class: "scroll" }, this.#table, this.#remark);
  }

  /** @param {Row[]} rows */
  show(rows) {
    const shown = new Map();
    for (const [place, row] of rows.slice(0, MOST_ROWS).entries()) {
      const key = this.#keyOf(row, place);
      shown.set(key, this.#update(this.#rows.get(key), row));
    }
    for (const [key, line] of this.#rows) {
      if (!shown.has(key)) {
        line.remove();
      }
    }
    for (const [place, line] of [...shown.values()].entries()) {
      if (this.#body.children[place] !== line) {
        this.#body.insertBefore(line, this.#body.children[place] ?? null);
      }
    }
    this.#rows = shown;
    this.#table.hidden = rows.length === 0;
    this.#remark.hidden = rows.length > 0 && rows.length <= MOST_ROWS;
    const cut = `These are the first ${MOST_ROWS} of ${count(rows.length)}.`;
    fill(this.#remark, rows.length === 0 ? this.#whenEmpty : cut);
    return this;
  }

  /** @param {HTMLTableRowElement | undefined} line @param {Row} row */
  #update(line, row) {
    const cells = this.#columns.map(([, cell, style]) => {
      const content = cell(row);
      return element(
        "td",
        { class: style },
        typeof content === "string" ? visible(content) : content,
      );
    });
    if (line === undefined) {
      return element("tr", {}, ...cells);
    }
    for (const [place, cell] of cells.entries()) {
      if (!cell.isEqualNode(line.cells[place])) {
        line.cells[place].replaceWith(cell);
      }
    }
    return line;
  }
}
