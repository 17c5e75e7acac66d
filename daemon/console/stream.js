// Follows the stream, and holds what its messages add up to.

import { connect } from "./daemon.js";

export class Stream {
  /** @type {Table | null} */
  table = null;
  /** In tenths of a millimetre. */
  heights = new Int16Array();
  hasNewHeights = false;
  hasNews = false;
  /** @type {Map<string, Shape[]>} */
  shapes = new Map();
  /** @type {Map<number, TableTouch>} */
  touches = new Map();
  /** @type {Shape[]} */
  #parts = [];
  /** @type {WebSocket | null} */
  #socket = null;

  /** Call it whenever the daemon is known to be there. */
  keepOpen() {
    if (this.#socket) return;
    this.#socket = connect("v1/stream?format=json");
    this.#socket.addEventListener("message", (event) => this.#apply(JSON.parse(event.data)));
    this.#socket.addEventListener("close", () => {
      [this.#socket, this.#parts, this.hasNews] = [null, [], true];
      this.shapes.clear();
      this.touches.clear();
    });
  }

  /** @param {unknown} request */
  send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  /** @param {Message} message */
  #apply({ table, heights, shapes, touches }) {
    this.hasNews = true;
    if (table) {
      [this.table, this.heights] = [table, new Int16Array(table.grid ? table.grid[0] * table.grid[1] : 0)];
    }
    for (const { column, row, columns, rows, cells } of heights?.tiles ?? []) {
      for (let line = 0; line < rows; line++) {
        this.heights.set(
          cells.slice(line * columns, (line + 1) * columns),
          (row + line) * (this.table?.grid?.[0] ?? 0) + column,
        );
      }
      this.hasNewHeights = true;
    }
    if (shapes) {
      this.#parts.push(...shapes.shapes);
      if (!shapes.more) this.shapes.set(shapes.sensor, this.#parts.splice(0));
    }
    for (const touch of touches?.events ?? []) {
      if (touch.phase === "down" || touch.phase === "move") this.touches.set(touch.id, touch);
      else this.touches.delete(touch.id);
    }
  }
}
