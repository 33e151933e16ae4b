// A heat map as an image that can be understood away from the page.

import { element } from "./dom.js";
import { shadeOf } from "./heatmap.js";

const CELL = 24;
const GAP = 8;
const MARGIN = 16;
const LINE = 20;
const LEGEND = 60;
const SCALE = 2;
const FONT = "13px system-ui, sans-serif";
const [PAPER, INK, COLOUR] = ["#ffffff", "#172033", "#1d56cf"];

/** `caption` is a list of lines. Gives a PNG. */
export function picture({ weights, rows, columns }, caption) {
  const canvas = element("canvas");
  const pen = canvas.getContext("2d");
  pen.font = FONT;
  const widest = (texts) =>
    Math.ceil(Math.max(...texts.map((text) => pen.measureText(text).width)));
  const left = MARGIN + widest(rows) + GAP;
  const top = MARGIN + caption.length * LINE + widest(columns) + 2 * GAP;
  const right = left + columns.length * CELL;
  const size = [
    Math.max(right + LEGEND, MARGIN + widest(caption)) + MARGIN,
    top + rows.length * CELL + MARGIN,
  ];
  [canvas.width, canvas.height] = size.map((length) => length * SCALE);
  pen.scale(SCALE, SCALE);
  pen.fillStyle = PAPER;
  pen.fillRect(0, 0, ...size);

  pen.fillStyle = COLOUR;
  const shade = (weight, ...box) => {
    pen.globalAlpha = shadeOf(weight);
    pen.fillRect(...box);
  };
  weights.forEach((line, row) =>
    line.forEach((w, column) =>
      shade(w, left + column * CELL, top + row * CELL, CELL - 1, CELL - 1),
    ),
  );
  const legend = Math.min(rows.length * CELL, 160);
  for (let y = 0; y < legend; y++) shade(1 - y / legend, right + 20, top + y, 12, 1);

  Object.assign(pen, {
    globalAlpha: 1,
    fillStyle: INK,
    font: FONT,
    textBaseline: "middle",
    direction: "ltr",
  });
  const write = (text, x, y, { align = "left", angle = 0 } = {}) => {
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.textAlign = align;
    pen.fillText(text, 0, 0);
    pen.restore();
  };
  const middle = (index) => (index + 0.5) * CELL;
  caption.forEach((line, i) => write(line, MARGIN, MARGIN + (i + 0.5) * LINE));
  rows.forEach((text, i) => write(text, left - GAP, top + middle(i), { align: "right" }));
  columns.forEach((text, i) => write(text, left + middle(i), top - GAP, { angle: -Math.PI / 2 }));
  for (const weight of [1, 0.5, 0])
    write(weight, right + 38, top + 5 + (1 - weight) * (legend - 10));
  return new Promise((resolve) => canvas.toBlob(resolve));
}
