// One attention matrix, as a table whose labels stay in view.

import { element, followPointer, reveal } from "./dom.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** A cell's share of full colour. Even an empty one shows. */
export const shadeOf = (weight) => 0.05 + 0.95 * weight;

export class HeatMap {
  marked = [];

  constructor(box, reading) {
    Object.assign(this, { box, reading });
    followPointer(box, (event) => {
      const cell = event?.target.closest("tbody td");
      this.point(cell && [cell.parentNode.sectionRowIndex, cell.cellIndex - 1]);
    });
    box.addEventListener("keydown", (event) => this.step(event));
    window.addEventListener("scroll", () => this.holdLabels());
  }

  /** `rows` and `columns` are the labels of `weights`. */
  show(map) {
    this.map = map;
    const faint = (part) => (part === "␣" ? element("span", { className: "space" }, part) : part);
    const label = (text) => element("th", {}, element("bdi", {}, ...text.split(/(␣)/).map(faint)));
    const cell = (weight) => {
      const made = element("td");
      made.style.setProperty("--shade", `${100 * shadeOf(weight)}%`);
      return made;
    };
    const head = element("tr", {}, element("td"), ...map.columns.map(label));
    const rows = map.weights.map((weights, row) =>
      element("tr", {}, label(map.rows[row]), ...weights.map(cell)),
    );
    // A screen reader is given the reading of each cell instead.
    this.table = element(
      "table",
      { ariaHidden: "true" },
      element("thead", {}, head),
      element("tbody", {}, ...rows),
    );
    this.box.replaceChildren(this.table);
    this.point(null);
  }

  /** `place` is [row, column]. */
  point(place) {
    this.place = place;
    for (const old of this.marked) old.classList.remove("pointed");
    this.reading.classList.toggle("pointed", Boolean(place));
    if (!place) return this.reading.replaceChildren("Point at a cell, or tap it, for its value.");
    const [row, column] = place;
    const [labels, line] = [this.table.rows[0].cells, this.table.rows[row + 1].cells];
    this.marked = [line[column + 1], line[0], labels[column + 1]];
    for (const each of this.marked) each.classList.add("pointed");
    // Isolated, or a right-to-left token would carry the number off with it.
    const quoted = (token) => element("bdi", {}, `“${token}”`);
    const { rows, columns, weights } = this.map;
    const value = element("b", {}, weights[row][column].toFixed(3));
    this.reading.replaceChildren(
      quoted(rows[row]),
      " attends to ",
      quoted(columns[column]),
      ": ",
      value,
    );
  }

  /** The columns' labels also stay when it is the page that scrolls. */
  holdLabels() {
    this.table?.tHead.style.setProperty(
      "--above",
      `${Math.max(0, -this.box.getBoundingClientRect().top)}px`,
    );
  }

  step(event) {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const [row, column] = this.place?.map((at, axis) => at + MOVES[event.key][axis]) ?? [0, 0];
    if (this.map.weights[row]?.[column] === undefined) return;
    this.point([row, column]);
    const corner = this.table.rows[0].cells[0];
    reveal(this.marked[0], this.box, { top: corner.offsetHeight, left: corner.offsetWidth });
  }
}
