// Draws one attention matrix, with its labels and a legend.

const CELL = 24;
const GAP = 8;
const LEGEND = 70;
const FONT = "13px system-ui, sans-serif";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class HeatMap {
  constructor(canvas, reading) {
    this.canvas = canvas;
    this.reading = reading;
    this.pen = canvas.getContext("2d");

    canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      this.point(Math.floor((offsetY - this.top) / CELL), Math.floor((offsetX - this.left) / CELL));
    });
    canvas.addEventListener("pointerleave", () => this.point(-1, -1));
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in MOVES)) return;
      event.preventDefault();
      const [row, column] = this.cell?.map((at, axis) => at + MOVES[event.key][axis]) ?? [0, 0];
      if (this.matrix[row]?.[column] !== undefined) this.point(row, column);
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      if (this.matrix) this.draw();
    });
  }

  show(matrix, queries, keys) {
    const label = (token) => token.replace("▁", " ").trim() || "␣";
    const widest = (labels) => Math.max(...labels.map((text) => this.pen.measureText(text).width));
    Object.assign(this, { matrix, rows: queries.map(label), columns: keys.map(label) });
    this.pen.font = `bold ${FONT}`;
    this.left = Math.ceil(widest(this.rows)) + 2 * GAP;
    this.top = Math.ceil(widest(this.columns) * 0.8) + 3 * GAP;
    this.point(-1, -1);
  }

  point(row, column) {
    const weight = this.matrix[row]?.[column];
    this.cell = weight === undefined ? null : [row, column];
    // Isolated, or a right-to-left token would carry the number off with it.
    const quoted = (token) => Object.assign(document.createElement("bdi"), { textContent: `“${token}”` });
    const parts = this.cell
      ? [quoted(this.rows[row]), " attends to ", quoted(this.columns[column]), `: ${weight.toFixed(3)}`]
      : ["Each row sums to 1. Point at a cell for its value."];
    this.reading.replaceChildren(document.createElement("span"));
    this.reading.firstChild.append(...parts);
    this.draw();
  }

  draw() {
    const { canvas, pen, left, top } = this;
    const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
    const [width, height] = [this.columns.length * CELL, this.rows.length * CELL];
    const size = [left + width + LEGEND, top + height + GAP];
    const scale = Math.max(2, devicePixelRatio);
    [canvas.width, canvas.height] = size.map((length) => length * scale);
    canvas.style.width = `${size[0]}px`;
    pen.scale(scale, scale);
    pen.fillStyle = colour("card");
    pen.fillRect(0, 0, ...size);

    pen.fillStyle = colour("accent");
    const shade = (weight, ...box) => {
      pen.globalAlpha = 0.05 + 0.95 * weight;
      pen.fillRect(...box);
    };
    this.matrix.forEach((weights, row) =>
      weights.forEach((w, column) => shade(w, left + column * CELL, top + row * CELL, CELL - 1, CELL - 1)),
    );
    const legend = Math.min(height, 160);
    for (let y = 0; y < legend; y++) shade(1 - y / legend, left + width + 20, top + y, 12, 1);
    pen.globalAlpha = 1;

    const write = (text, x, y, { align = "left", angle = 0, strong = false } = {}) => {
      pen.save();
      pen.translate(x, y);
      pen.rotate(angle);
      Object.assign(pen, { textAlign: align, textBaseline: "middle", direction: "ltr" });
      Object.assign(pen, { font: strong ? `bold ${FONT}` : FONT, fillStyle: colour(strong ? "accent" : "ink") });
      pen.fillText(text, 0, 0);
      pen.restore();
    };
    const [row, column] = this.cell ?? [];
    const middle = (index) => (index + 0.5) * CELL;
    this.rows.forEach((text, i) => write(text, left - GAP, top + middle(i), { align: "right", strong: i === row }));
    this.columns.forEach((text, i) => write(text, left + middle(i), top - GAP, { angle: -0.9, strong: i === column }));
    for (const weight of [1, 0.5, 0]) write(weight, left + width + 38, top + 5 + (1 - weight) * (legend - 10));
    if (this.cell) {
      pen.strokeStyle = colour("ink");
      pen.strokeRect(left + column * CELL, top + row * CELL, CELL - 1, CELL - 1);
    }
  }
}
