// Says where moving shapes and touches will be when a picture is shown.

/** @import { Point, Shape, State, Touch } from "./tabletide.js" */

/**
 * What is known from the last report of one shape or touch.
 * @typedef {{ position: Point, velocity: number[], acceleration: number[], ageS: number, intervalS: number }} Motion
 */

/** The daemon smooths velocities, so they are about this old. */
const VELOCITY_LAG_S = 0.02;
/** The time constant with which accelerations are smoothed. */
const ACCELERATION_LAG_S = 0.02;
/** No hand accelerates faster. A larger jump in a velocity comes from shapes that have merged. */
const MAX_ACCELERATION_MM_S2 = 15000;
/** Below the first speed nothing is moved, so that a resting hand does not tremble. The second gets all of it. */
const [SLOW_MM_S, FAST_MM_S] = [100, 200];
/** A shape that has been still for this long rests, even if its velocity jumps because a finger was missed. */
const RESTING_S = 0.3;
/** The time between two reports counts as lying within these bounds. */
const [MIN_INTERVAL_S, MAX_INTERVAL_S] = [0.016, 0.1];
/** A tracker falls silent when a finger stops. So a thing that has missed this many reports has stopped. */
const MISSED_REPORTS = 2.5;

/**
 * @param {Motion | undefined} old
 * @param {Point} position
 * @param {number[]} velocity
 * @param {number} elapsedS
 * @returns {Motion}
 */
function follow(old, position, velocity, elapsedS) {
  const fresh = { position, velocity, acceleration: [0, 0], ageS: 0, intervalS: MAX_INTERVAL_S };
  if (!old) return fresh;
  const ageS = old.ageS + elapsedS;
  if (`${[old.position, old.velocity]}` === `${[position, velocity]}`) return { ...old, ageS };
  const intervalS = Math.min(Math.max(ageS, MIN_INTERVAL_S), MAX_INTERVAL_S);
  const acceleration = old.acceleration.map(
    (part, axis) =>
      (part * ACCELERATION_LAG_S + velocity[axis] - old.velocity[axis]) / (intervalS + ACCELERATION_LAG_S),
  );
  const excess = Math.max(Math.hypot(...acceleration) / MAX_ACCELERATION_MM_S2, 1);
  return { ...fresh, acceleration: acceleration.map((part) => part / excess), intervalS };
}

/**
 * How far it will have moved, and the seconds for which its motion counts.
 * @param {Motion} motion
 * @param {number} aheadS
 * @returns {{ shift: number[], seconds: number }}
 */
function predict({ velocity, acceleration, ageS, intervalS }, aheadS) {
  const share = Math.min((Math.hypot(...velocity) - SLOW_MM_S) / (FAST_MM_S - SLOW_MM_S), 1);
  const seconds = aheadS > 0 && share > 0 && ageS < MISSED_REPORTS * intervalS ? (aheadS + ageS) * share : 0;
  const leadS = VELOCITY_LAG_S + (aheadS + ageS) / 2;
  return { shift: velocity.map((part, axis) => (part + acceleration[axis] * leadS) * seconds), seconds };
}

/** @param {Point[]} ring @returns {Point} */
function centroid(ring) {
  let [x, y, weight] = [0, 0, 0];
  for (const [at, [x0, y0]] of ring.entries()) {
    const [x1, y1] = ring[(at + 1) % ring.length];
    const cross = x0 * y1 - x1 * y0;
    [x, y, weight] = [x + (x0 + x1) * cross, y + (y0 + y1) * cross, weight + 3 * cross];
  }
  return [x / (weight || 1), y / (weight || 1)];
}

/**
 * The velocity is that of the hand, or else of the centre, so the shape turns around that.
 * @param {Shape} shape
 * @param {number[]} shift
 * @param {number} seconds
 * @returns {Shape}
 */
function movedShape(shape, shift, seconds) {
  const { outline, holes, contacts, hand, spin } = shape;
  const [pivotX, pivotY] = hand?.position ?? centroid(outline);
  // Taking the angle for its tangent damps a wild spin.
  const cos = 1 / Math.hypot(1, spin * seconds);
  const sin = spin * seconds * cos;
  /** @param {Point} point @returns {Point} */
  const moved = ([x, y]) => [
    pivotX + shift[0] + (x - pivotX) * cos - (y - pivotY) * sin,
    pivotY + shift[1] + (x - pivotX) * sin + (y - pivotY) * cos,
  ];
  return {
    ...shape,
    outline: outline.map(moved),
    holes: holes.map((ring) => ring.map(moved)),
    contacts: contacts.map((ring) => ring.map(moved)),
    hand: hand && { ...hand, position: moved(hand.position) },
  };
}

/** Moves shapes and touches ahead along their paths, to make up for the delay of the camera and the projector. */
export class Predictor {
  /** @type {Shape[]} The table's shapes, each where it will be. */
  shapes = [];
  /** @type {Touch[]} The touches that are down, each where it will be. */
  touches = [];
  /** @type {Map<string, Motion>} */
  #motions = new Map();

  /** @param {number} [aheadS] How many seconds it looks ahead. */
  constructor(aheadS = 0.08) {
    this.aheadS = aheadS;
  }

  /**
   * Call this in every frame of the game, with the time since the last call.
   * @param {State} state
   * @param {number} elapsedS
   * @returns {void}
   */
  update(state, elapsedS) {
    const earlier = this.#motions;
    this.#motions = new Map();
    /** @param {string} key @param {Point} position @param {number[]} velocity @returns {ReturnType<typeof predict>} */
    const advance = (key, position, velocity) => {
      const motion = follow(earlier.get(key), position, velocity, elapsedS);
      this.#motions.set(key, motion);
      return predict(motion, this.aheadS);
    };
    this.shapes = state.shapes.map((shape) => {
      const { shift, seconds } = advance(`shape ${shape.id}`, shape.outline[0], shape.velocity);
      return seconds && shape.still_s < RESTING_S ? movedShape(shape, shift, seconds) : shape;
    });
    this.touches = state.touches.map((touch) => {
      const { shift } = advance(`touch ${touch.id}`, touch.position, touch.velocity);
      return { ...touch, position: [touch.position[0] + shift[0], touch.position[1] + shift[1]] };
    });
  }
}
