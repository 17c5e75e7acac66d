// A tap drops a marble, which rolls downhill and bounces off hands. Lead it to the gold. Lengths are in millimetres.

import { nearestEdge } from "./js/geometry.js";
import { Gestures } from "./js/gestures.js";

/** @import { HeightMap, Message, Point, State } from "./js/tabletide.js" */

export const GOLD_RADIUS = 24;
export const MARBLE_RADIUS = 12;
const MAX_MARBLES = 50;
const GRAVITY = 2500;
const DRAG = 0.8;
const BOUNCE = 0.7;

/** @param {(axis: number) => number} part @returns {Point} */
const vector = (part) => [part(0), part(1)];

class Marble {
  /** @param {Point} position */
  constructor(position) {
    this.position = position;
    this.velocity = vector(() => 0);
  }

  /** @param {State} state @param {HeightMap} sand @param {number} seconds @returns {void} */
  roll(state, sand, seconds) {
    const slope = sand.slopeAt(this.position);
    this.velocity = vector((axis) => this.velocity[axis] * (1 - DRAG * seconds) - slope[axis] * GRAVITY * seconds);
    this.position = vector((axis) => this.position[axis] + this.velocity[axis] * seconds);
    for (const shape of state.shapes) {
      const { point, distance } = nearestEdge(shape.contacts, this.position);
      if (distance && distance < MARBLE_RADIUS) {
        this.bounceTo(vector((axis) => point[axis] + ((this.position[axis] - point[axis]) * MARBLE_RADIUS) / distance));
      }
    }
    this.bounceTo(vector((axis) => Math.min(Math.max(this.position[axis], 0), sand.sizeMm[axis])));
  }

  /** @param {Point} position @returns {void} */
  bounceTo(position) {
    const push = vector((axis) => position[axis] - this.position[axis]);
    const against =
      Math.min(this.velocity[0] * push[0] + this.velocity[1] * push[1], 0) / (Math.hypot(...push) ** 2 || 1);
    this.velocity = vector((axis) => this.velocity[axis] - push[axis] * against * (1 + BOUNCE));
    this.position = position;
  }
}

export class Game {
  /** @type {Marble[]} */
  marbles = [];
  gold = vector(() => 0);
  score = 0;
  #gestures = new Gestures();

  /** @param {Message} message @returns {void} */
  receive(message) {
    for (const { kind, position } of this.#gestures.read(message)) {
      if (kind === "tap") this.marbles.push(new Marble(position));
    }
  }

  /** @param {State} state @param {number} seconds @returns {void} */
  step(state, seconds) {
    const sand = state.heights;
    if (!sand) return;
    const [x, y] = (this.gold = [0.7 * sand.sizeMm[0], 0.5 * sand.sizeMm[1]]);
    for (const marble of this.marbles) marble.roll(state, sand, seconds);
    const rolling = this.marbles.filter(({ position }) => Math.hypot(position[0] - x, position[1] - y) > GOLD_RADIUS);
    this.score += this.marbles.length - rolling.length;
    this.marbles = rolling.slice(-MAX_MARBLES);
  }
}
