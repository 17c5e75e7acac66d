/**
 * The nearest point on the rings' edges, and its distance. That is negative inside, and infinite without rings.
 * @param {Point[][]} rings
 * @param {Point} point
 * @returns {{ point: Point, distance: number }}
 */
export function nearestEdge(rings: Point[][], [x, y]: Point): {
    point: Point;
    distance: number;
};
/**
 * How far a point is from a shape's edge, in millimetres. It is negative inside the shape.
 * @param {Polygon} shape
 * @param {Point} point
 * @returns {number}
 */
export function distanceTo(shape: Polygon, point: Point): number;
/**
 * Cuts rings, such as a shape's `contacts`, into convex polygons of 3 to 8 corners, for a physics engine.
 * @param {Point[][]} rings
 * @returns {Point[][]}
 */
export function convexParts(rings: Point[][]): Point[][];
/**
 * Its upper end comes first.
 */
export type Edge = Point[];
/**
 * A convex polygon that grows downward, between two edges.
 */
export type Part = {
    sides: Point[][];
    edges: Edge[];
};
import type { Point } from "./tabletide.js";
import type { Polygon } from "./tabletide.js";
