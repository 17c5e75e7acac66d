/**
 * The sand as triangles, to draw a picture on through a Projector's matrix and with a depth test. A vertex is x, y and the
 * height. Its uv is its place in a picture of the table, from 0 to 1. Without sand the mesh is flat.
 * @param {Table} table
 * @param {HeightMap | null} sand
 * @returns {{ vertices: Float32Array, uvs: Float32Array, triangles: Uint16Array }}
 */
export function sandMesh({ size_mm: [width, height] }: Table, sand: HeightMap | null): {
    vertices: Float32Array;
    uvs: Float32Array;
    triangles: Uint16Array;
};
/** Says where to draw in a window that fills the projector's picture. A table with no calibration is fitted into it. */
export class Projector {
    /** @param {Table} table @param {Point} windowPx */
    constructor({ size_mm: [width, height], clip_from_table }: Table, windowPx: Point);
    /** Row by row, from [x, y, height, 1] to WebGL's clip space. */
    clipFromTable: number[][];
    /**
     * The position in the window, from its top left corner, that lights a point at a height.
     * @param {Point} point
     * @param {number} heightMm
     * @returns {Point}
     */
    pixelOf([x, y]: Point, heightMm: number): Point;
    #private;
}
/** Makes what is drawn at a point of a picture land on the sand at that point. The picture covers the whole table. */
export class Warp {
    /** @param {HTMLCanvasElement} canvas It should fill the page, and is used for nothing else. */
    constructor(canvas: HTMLCanvasElement);
    /** @param {State} state @param {TexImageSource} picture Such as another canvas. @returns {void} */
    draw({ table, heights }: State, picture: TexImageSource): void;
    #private;
}
import type { Table } from "./tabletide.js";
import type { HeightMap } from "./tabletide.js";
import type { Point } from "./tabletide.js";
import type { State } from "./tabletide.js";
