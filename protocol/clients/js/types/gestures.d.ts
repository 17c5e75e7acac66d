/** Turns touches into taps and drags. Tagged objects, and touches from before the client connected, give none. */
export class Gestures {
    /** @param {Message} message Any that `onMessage` gets. @returns {Gesture[]} */
    read(message: Message): Gesture[];
    /** Takes each touch event in turn. @param {Touch} touch @returns {Gesture | null} */
    update({ id, phase, position, kind, held }: Touch): Gesture | null;
    #private;
}
/**
 * What a finger has done. A drag's `phase` is "move", or at its end "up" or "cancel".
 */
export type Gesture = {
    kind: "tap" | "drag";
    id: number;
    phase: Touch["phase"];
    start: Point;
    position: Point;
};
import type { Message } from "./tabletide.js";
import type { Touch } from "./tabletide.js";
import type { Point } from "./tabletide.js";
