/**
 * @typedef {[number, number]} Point
 * @typedef {{ outline: Point[], holes: Point[][] }} Polygon
 * @typedef {{ size_mm: Point, grid: Point | null, height_range_mm: Point | null, floor_mm: number | null,
 *   clip_from_table: number[][] | null }} Table
 * @typedef {{ name: string, senses: "depth" | "infrared" | "touch", steerable: boolean, calibrated: boolean,
 *   state: "waiting" | "live" | "lost" | "ended", text: string }} Source
 * @typedef {{ column: number, row: number, columns: number, rows: number, cells: number[] }} Tile
 * @typedef {Polygon & { id: number, velocity: Point, spin: number, contacts: Point[][],
 *   hand: { position: Point, height_mm: number } | null, still_s: number }} Shape
 * @typedef {{ id: number, kind: "arm" | "object" }} KindOfShape
 * @typedef {{ phase: "down" | "move" | "up" | "cancel", id: number, kind: "finger" | "object" | "blob",
 *   position: Point, angle: number | null, symbol: number | null, velocity: Point, shape: number | null,
 *   held: boolean }} Touch
 * @typedef {{ frame: number, time_us: number, more: boolean }} Stamp
 * @typedef {Stamp & { sensor: string, events: Touch[] }} Touches
 */
/**
 * One message from the daemon. It has exactly one of these properties.
 * @typedef {object} Message
 * @property {{ protocol: number, version: string, started_unix_us: number, streams: string[], table: Table }} [hello]
 * @property {Table} [table]
 * @property {{ sources: Source[] }} [status]
 * @property {Stamp & { tiles: Tile[] }} [heights]
 * @property {Stamp & { sensor: string, shapes: Shape[] }} [shapes]
 * @property {{ frame: number, time_us: number, sensor: string, kinds: KindOfShape[] }} [kinds]
 * @property {Touches} [touches]
 * @property {Stamp & { level_mm: number, polygons: Polygon[] }} [contours]
 * @property {{ sign: unknown, text: string, progress: number }} [guide]
 * @property {{ columns: number, cells: number[], is_on_table: boolean }} [pattern]
 * @property {{ reason: string }} [refused]
 */
/**
 * @typedef {object} Options
 * @property {string} [token] The daemon's token. In Node, the default is TABLETIDE_TOKEN from the environment.
 * @property {(message: Message) => void} [onMessage] Called with each whole message, after it was applied to the state.
 * @property {(reason: string) => void} [onLost] Called when the daemon goes away or cannot be reached. The touches
 *   have just been cancelled, and the client keeps trying to connect.
 */
export const DEFAULT_URL: "ws://127.0.0.1:7878/v1/stream";
/** The heights of the sand on a grid, as seen from straight above. */
export class HeightMap {
    /** @param {Point} sizeMm @param {Point} grid */
    constructor(sizeMm: Point, [columns, rows]: Point);
    sizeMm: Point;
    columns: number;
    rows: number;
    /** The heights in tenths of a millimetre, row by row. Each is the height at the centre of its cell. */
    cells: Int16Array<ArrayBuffer>;
    /**
     * The height at a point in millimetres, interpolated between cells. Outside the table it is the height at the
     * nearest edge.
     * @param {Point} point
     * @returns {number}
     */
    heightAt([x, y]: Point): number;
    /**
     * How much the sand rises for each millimetre along x, and along y.
     * @param {Point} point
     * @returns {Point}
     */
    slopeAt([x, y]: Point): Point;
}
/** The table as it is now, built up by applying each message in turn. */
export class State {
    /** @type {Table | null} */
    table: Table | null;
    /** @type {Source[]} */
    sources: Source[];
    /** Whether a replay has played its recording to the end. It stays so after the replay has closed the stream. */
    hasEnded: boolean;
    /** @type {HeightMap | null} Null until heights have arrived. They are kept while the daemon is away. */
    heights: HeightMap | null;
    /** @type {Polygon[]} */
    contours: Polygon[];
    /** @returns {Shape[]} The shapes that all the sensors see. */
    get shapes(): Shape[];
    /**
     * @param {number} id A shape's id.
     * @returns {"arm" | "object" | null} Null unless the URL asked for `kinds`, and for the shapes of a TUIO tracker.
     */
    kindOf(id: number): "arm" | "object" | null;
    /** @returns {Touch[]} The last event of each touch that is down. */
    get touches(): Touch[];
    /** @param {Message} message A whole message, with its parts joined. @returns {void} */
    apply({ hello, table, status, heights, shapes, kinds, touches, contours }: Message): void;
    #private;
}
/** Follows a daemon's stream, keeps the current `state`, and reconnects by itself. */
export class Client {
    /**
     * @param {string | URL} [url] The default is the stream that the launcher has named, or else DEFAULT_URL.
     * @param {Options} [options]
     */
    constructor(url?: string | URL, options?: Options);
    state: State;
    isConnected: boolean;
    /**
     * Sends a request to the daemon.
     * @param {unknown} request
     * @returns {boolean} False if the client is not connected.
     */
    send(request: unknown): boolean;
    /** Closes the connection, and stops reconnecting. @returns {void} */
    close(): void;
    #private;
}
export type Point = [number, number];
export type Polygon = {
    outline: Point[];
    holes: Point[][];
};
export type Table = {
    size_mm: Point;
    grid: Point | null;
    height_range_mm: Point | null;
    floor_mm: number | null;
    clip_from_table: number[][] | null;
};
export type Source = {
    name: string;
    senses: "depth" | "infrared" | "touch";
    steerable: boolean;
    calibrated: boolean;
    state: "waiting" | "live" | "lost" | "ended";
    text: string;
};
export type Tile = {
    column: number;
    row: number;
    columns: number;
    rows: number;
    cells: number[];
};
export type Shape = Polygon & {
    id: number;
    velocity: Point;
    spin: number;
    contacts: Point[][];
    hand: {
        position: Point;
        height_mm: number;
    } | null;
    still_s: number;
};
export type KindOfShape = {
    id: number;
    kind: "arm" | "object";
};
export type Touch = {
    phase: "down" | "move" | "up" | "cancel";
    id: number;
    kind: "finger" | "object" | "blob";
    position: Point;
    angle: number | null;
    symbol: number | null;
    velocity: Point;
    shape: number | null;
    held: boolean;
};
export type Stamp = {
    frame: number;
    time_us: number;
    more: boolean;
};
export type Touches = Stamp & {
    sensor: string;
    events: Touch[];
};
/**
 * One message from the daemon. It has exactly one of these properties.
 */
export type Message = {
    hello?: {
        protocol: number;
        version: string;
        started_unix_us: number;
        streams: string[];
        table: Table;
    } | undefined;
    table?: Table | undefined;
    status?: {
        sources: Source[];
    } | undefined;
    heights?: (Stamp & {
        tiles: Tile[];
    }) | undefined;
    shapes?: (Stamp & {
        sensor: string;
        shapes: Shape[];
    }) | undefined;
    kinds?: {
        frame: number;
        time_us: number;
        sensor: string;
        kinds: KindOfShape[];
    } | undefined;
    touches?: Touches | undefined;
    contours?: (Stamp & {
        level_mm: number;
        polygons: Polygon[];
    }) | undefined;
    guide?: {
        sign: unknown;
        text: string;
        progress: number;
    } | undefined;
    pattern?: {
        columns: number;
        cells: number[];
        is_on_table: boolean;
    } | undefined;
    refused?: {
        reason: string;
    } | undefined;
};
export type Options = {
    /**
     * The daemon's token. In Node, the default is TABLETIDE_TOKEN from the environment.
     */
    token?: string | undefined;
    /**
     * Called with each whole message, after it was applied to the state.
     */
    onMessage?: ((message: Message) => void) | undefined;
    /**
     * Called when the daemon goes away or cannot be reached. The touches
     * have just been cancelled, and the client keeps trying to connect.
     */
    onLost?: ((reason: string) => void) | undefined;
};
