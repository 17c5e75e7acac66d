// Tells taps from drags.

/** @import { Message, Point, Touch } from "./tabletide.js" */

/**
 * What a finger has done. A drag's `phase` is "move", or at its end "up" or "cancel".
 * @typedef {{ kind: "tap" | "drag", id: number, phase: Touch["phase"], start: Point, position: Point }} Gesture
 */

/** A finger that taps on sand slides by up to this much. */
const SLOP_MM = 15;

/** Turns touches into taps and drags. Tagged objects, and touches from before the client connected, give none. */
export class Gestures {
  /** @type {Map<number, { start: Point, isDragging: boolean }>} */
  #fingers = new Map();

  /** @param {Message} message Any that `onMessage` gets. @returns {Gesture[]} */
  read(message) {
    return (message.touches?.events ?? []).flatMap((touch) => this.update(touch) ?? []);
  }

  /** Takes each touch event in turn. @param {Touch} touch @returns {Gesture | null} */
  update({ id, phase, position, kind, held }) {
    if (phase === "down" && !held && kind !== "object") this.#fingers.set(id, { start: position, isDragging: false });
    const finger = this.#fingers.get(id);
    if (!finger) return null;
    const { start } = finger;
    finger.isDragging ||= Math.hypot(position[0] - start[0], position[1] - start[1]) > SLOP_MM;
    if (phase === "up" || phase === "cancel") this.#fingers.delete(id);
    if (finger.isDragging) return { kind: "drag", id, phase, start, position };
    return phase === "up" ? { kind: "tap", id, phase, start, position: start } : null;
  }
}
