/** Moves shapes and touches ahead along their paths, to make up for the delay of the camera and the projector. */
export class Predictor {
    /** @param {number} [aheadS] How many seconds it looks ahead. */
    constructor(aheadS?: number);
    /** @type {Shape[]} The table's shapes, each where it will be. */
    shapes: Shape[];
    /** @type {Touch[]} The touches that are down, each where it will be. */
    touches: Touch[];
    aheadS: number;
    /**
     * Call this in every frame of the game, with the time since the last call.
     * @param {State} state
     * @param {number} elapsedS
     * @returns {void}
     */
    update(state: State, elapsedS: number): void;
    #private;
}
/**
 * What is known from the last report of one shape or touch.
 */
export type Motion = {
    position: Point;
    velocity: number[];
    acceleration: number[];
    ageS: number;
    intervalS: number;
};
import type { Shape } from "./tabletide.js";
import type { Touch } from "./tabletide.js";
import type { State } from "./tabletide.js";
import type { Point } from "./tabletide.js";
