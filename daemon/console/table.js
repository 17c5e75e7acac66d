// Draws the table from above: the sand, the outlines and the touches.

import { paint, RAMP } from "./colours.js";
import { element, find, make, penOf, write } from "./page.js";

const CONTOUR_MM = 20;
/** Colours span no more than this on either side of 0, however wide the table's range is. */
const MOST_COLOURED_MM = 160;
const GRID_MM = 100;

export class TableView {
  canvas = find("#table", HTMLCanvasElement);
  /** @type {Point | null} Where the pointer or the keys are, in shares of the table. */
  pointer = null;
  #sand = make("canvas");
  #stream;

  /** @param {import("./stream.js").Stream} stream */
  constructor(stream) {
    this.#stream = stream;
    const ramp = new ImageData(RAMP.length, 1);
    RAMP.forEach((_, level) => paint(ramp, level, level, 1));
    penOf(find("#ramp", HTMLCanvasElement)).putImageData(ramp, 0, 0);
    new ResizeObserver(() => (stream.hasNews = true)).observe(this.canvas);
    const eachFrame = () => {
      if (stream.state.table && stream.hasNews && this.canvas.clientWidth > 0) this.#draw(stream.state.table);
      requestAnimationFrame(eachFrame);
    };
    eachFrame();
  }

  /** @param {Table} table */
  #draw(table) {
    const [stream, canvas, [width, height]] = [this.#stream, this.canvas, table.size_mm];
    stream.hasNews = false;
    canvas.style.setProperty("--aspect", String(width / height));
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round((canvas.width * height) / width);
    const [pen, pixelMm] = [penOf(canvas), width / canvas.clientWidth];
    pen.scale(canvas.width / width, canvas.height / height);
    element("legend").hidden = !table.grid;
    if (table.grid) {
      if (stream.hasNewHeights && stream.state.heights) this.#paintSand(table, stream.state.heights);
      pen.imageSmoothingQuality = "high";
      pen.drawImage(this.#sand, 0, 0, width, height);
    } else {
      pen.fillStyle = "#16233a";
      for (let mm = GRID_MM; mm < Math.max(width, height); mm += GRID_MM) {
        pen.fillRect(mm, 0, pixelMm, height);
        pen.fillRect(0, mm, width, pixelMm);
      }
    }
    [pen.lineWidth, pen.lineJoin, pen.strokeStyle] = [2 * pixelMm, "round", "#fff"];
    for (const shape of stream.state.shapes) {
      const outline = pathOf([shape.outline, ...shape.holes]);
      pen.fillStyle = "#ffffff40";
      pen.fill(outline, "evenodd");
      pen.stroke(outline);
      pen.fillStyle = "#ffffff80";
      pen.fill(pathOf(shape.contacts), "evenodd");
    }
    [pen.font, pen.textAlign, pen.textBaseline] = [`600 ${12 * pixelMm}px system-ui`, "center", "middle"];
    for (const {
      position: [x, y],
      symbol,
    } of stream.state.touches) {
      pen.beginPath();
      pen.arc(x, y, 11 * pixelMm, 0, 2 * Math.PI);
      pen.fillStyle = "#ff4f9a";
      pen.fill();
      pen.stroke();
      pen.fillStyle = "#fff";
      pen.fillText(String(symbol ?? ""), x, y);
    }
    write(element("table-facts"), this.#facts(table));
  }

  /** @param {Table} table */
  #facts({ size_mm: [width, height] }) {
    if (!this.pointer) return `${Math.round(width)} × ${Math.round(height)} mm`;
    const [across, down] = this.pointer.map((share) => Math.max(0, Math.min(0.9999, share)));
    const place = `x ${Math.round(across * width)}, y ${Math.round(down * height)}`;
    const mm = this.#stream.state.heights?.heightAt([across * width, down * height]);
    return mm === undefined ? `${place} mm` : `${place}, height ${Math.round(mm)} mm`;
  }

  /**
   * @param {Table} table
   * @param {import("./tabletide.js").HeightMap} sand
   */
  #paintSand(table, { columns, rows, cells: heights }) {
    const [image, cellMm] = [new ImageData(columns, rows), table.size_mm[0] / columns];
    const reach = Math.min(MOST_COLOURED_MM, Math.max(...(table.height_range_mm ?? [Infinity]).map(Math.abs)));
    for (let cell = 0; cell < heights.length; cell++) {
      const [mm, column] = [heights[cell] / 10, cell % columns];
      const across = (heights[column + 1 < columns ? cell + 1 : cell] - heights[column > 0 ? cell - 1 : cell]) / 20;
      const down = ((heights[cell + columns] ?? heights[cell]) - (heights[cell - columns] ?? heights[cell])) / 20;
      const cellsToContour =
        Math.abs(mm - Math.round(mm / CONTOUR_MM) * CONTOUR_MM) / (Math.hypot(across, down) + 1e-3);
      const light = (1 + (0.3 * (across + down)) / cellMm) * (1 - 0.35 * Math.max(0, 1 - cellsToContour));
      paint(image, cell, 127.5 * (1 + mm / reach), light);
    }
    [this.#sand.width, this.#sand.height, this.#stream.hasNewHeights] = [columns, rows, false];
    penOf(this.#sand).putImageData(image, 0, 0);
    write(element("lowest"), `−${reach} mm`);
    write(element("highest"), `+${reach} mm`);
  }
}

/** @param {Point[][]} rings */
function pathOf(rings) {
  return new Path2D(rings.map((ring) => `M${ring.join(" ")}Z`).join(""));
}
