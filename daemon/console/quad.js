// A quadrilateral whose corners can be moved with a mouse, a finger or the arrow keys.

import { make } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
const NAMES = ["top left", "top right", "bottom right", "bottom left"];
const KEY_STEP = 0.001;
/** A corner may lie this far outside what is shown. */
const OVERHANG = 0.08;

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {PointerEvent} event
 * @param {HTMLElement} target
 * @returns {Point}
 */
export function sharesAt(event, target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

export class Quad {
  /** @type {Point[]} In shares of the container's width and height. */
  corners = [];
  hidesFarCorners = false;
  #outline = document.createElementNS(SVG, "polygon");
  #handles;
  #onMove;

  /**
   * @param {HTMLElement} container
   * @param {() => void} onMove
   */
  constructor(container, onMove) {
    this.#onMove = onMove;
    this.#handles = NAMES.map((_, index) => make("button", make("span", String(index + 1))));
    const drawing = document.createElementNS(SVG, "svg");
    drawing.setAttribute("viewBox", "0 0 1 1");
    drawing.setAttribute("preserveAspectRatio", "none");
    drawing.append(this.#outline);
    container.append(drawing, ...this.#handles);
    this.#handles.forEach((handle, index) => {
      Object.assign(handle, { className: "handle", hidden: true, ariaLabel: `Corner ${index + 1}, ${NAMES[index]}` });
      /** @type {Point} */
      let last = [0, 0];
      handle.addEventListener("pointerdown", (event) => {
        handle.setPointerCapture(event.pointerId);
        last = sharesAt(event, container);
      });
      handle.addEventListener("pointermove", (event) => {
        if (!handle.hasPointerCapture(event.pointerId)) return;
        const now = sharesAt(event, container);
        this.#move(index, [now[0] - last[0], now[1] - last[1]]);
        last = now;
      });
      handle.addEventListener("keydown", (event) => {
        const step = ARROWS[event.key]?.map((sign) => sign * KEY_STEP * (event.shiftKey ? 10 : 1));
        if (!step) return;
        event.preventDefault();
        this.#move(index, step);
      });
    });
  }

  /** @param {Point[]} corners */
  show(corners) {
    this.corners = corners;
    this.#outline.setAttribute("points", corners.join(" "));
    this.#handles.forEach((handle, index) => {
      const [left, top] = (corners[index] ?? [0, 0]).map((share) => `${100 * clampShare(share)}%`);
      Object.assign(handle.style, { left, top });
      // A corner that only another camera sees is dragged in that camera's image.
      handle.hidden = !corners[index] || (this.hidesFarCorners && corners[index].some((it) => it !== clampShare(it)));
    });
  }

  /**
   * @param {number} index
   * @param {number[]} step
   */
  #move(index, step) {
    const [x, y] = this.corners[index].map((share, axis) => clampShare(share + step[axis]));
    this.show(this.corners.map((corner, each) => (each === index ? [x, y] : corner)));
    this.#onMove();
  }
}

/** @param {number} share */
const clampShare = (share) => Math.max(-OVERHANG, Math.min(1 + OVERHANG, share));
