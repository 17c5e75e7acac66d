// A client for a Tabletide table, for browsers and Node. Positions are in millimetres from the table's top left corner.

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

export const DEFAULT_URL = "ws://127.0.0.1:7878/v1/stream";

const RETRY_MS = 250;
const PROBE_AFTER_MS = 1000;
const TIMEOUT_MS = 3000;
const ENDED = "the recording has ended";
/** @type {Record<string, string>} For each kind of message that can come in parts, the field that is split. */
const SPLIT_FIELDS = { heights: "tiles", shapes: "shapes", touches: "events", contours: "polygons" };

// The name is not a literal, so that bundlers leave it alone.
const NODE_SOCKETS = "ws";

/**
 * Node has its own WebSocket only from version 22, and that one hides why a connection was refused, so `ws` is
 * preferred. This is a function because Safari mishandles a top-level await.
 * @returns {Promise<typeof WebSocket>}
 */
async function socketClass() {
  if (!Reflect.get(globalThis, "process")?.versions?.node) return WebSocket;
  try {
    return (await import(/* @vite-ignore */ NODE_SOCKETS)).default;
  } catch (error) {
    if (!globalThis.WebSocket) throw error;
    return WebSocket;
  }
}

/** The launcher names the stream to a page in a global variable, and to Node in the environment. @returns {string} */
function defaultUrl() {
  return (
    Reflect.get(globalThis, "TABLETIDE_URL") || Reflect.get(globalThis, "process")?.env?.TABLETIDE_URL || DEFAULT_URL
  );
}

/**
 * The status and the first line of an HTTP answer in Node.
 * @param {AsyncIterable<unknown> & { statusCode: number }} answer
 * @returns {Promise<string>}
 */
async function readRefusal(answer) {
  for await (const body of answer) return `${answer.statusCode} ${`${body}`.split("\n")[0]}`;
  return `${answer.statusCode}`;
}

/** A browser never tells a page why a socket did not open. @param {string} token @returns {string} */
function possibleCauses(token) {
  const origin = globalThis.location ? `, or its \`server.origins\` lacks "${location.origin}"` : "";
  return `it is not running, or ${token ? "the token is wrong" : "it wants a token"}${origin}`;
}

/** The heights of the sand on a grid, as seen from straight above. */
export class HeightMap {
  /** @param {Point} sizeMm @param {Point} grid */
  constructor(sizeMm, [columns, rows]) {
    this.sizeMm = sizeMm;
    this.columns = columns;
    this.rows = rows;
    /** The heights in tenths of a millimetre, row by row. Each is the height at the centre of its cell. */
    this.cells = new Int16Array(columns * rows);
  }

  /**
   * The height at a point in millimetres, interpolated between cells. Outside the table it is the height at the
   * nearest edge.
   * @param {Point} point
   * @returns {number}
   */
  heightAt([x, y]) {
    const [left, right, across] = between(x / this.sizeMm[0], this.columns);
    const [top, bottom, down] = between(y / this.sizeMm[1], this.rows);
    const [upper, lower] = [top, bottom].map(
      (row) => this.cells[row * this.columns + left] * (1 - across) + this.cells[row * this.columns + right] * across,
    );
    return (upper * (1 - down) + lower * down) / 10;
  }

  /**
   * How much the sand rises for each millimetre along x, and along y.
   * @param {Point} point
   * @returns {Point}
   */
  slopeAt([x, y]) {
    const dx = this.sizeMm[0] / this.columns;
    const dy = this.sizeMm[1] / this.rows;
    return [
      (this.heightAt([x + dx, y]) - this.heightAt([x - dx, y])) / (2 * dx),
      (this.heightAt([x, y + dy]) - this.heightAt([x, y - dy])) / (2 * dy),
    ];
  }
}

/** @param {number} share @param {number} cells @returns {number[]} */
function between(share, cells) {
  const place = Math.min(Math.max(share * cells - 0.5, 0), cells - 1);
  return [Math.floor(place), Math.ceil(place), place % 1];
}

/** @param {HeightMap} map @param {Tile} tile @returns {void} */
function copyTile(map, { column, row, columns, rows, cells }) {
  if (column + columns > map.columns || row + rows > map.rows || cells.length !== columns * rows) return;
  for (let line = 0; line < rows; line++) {
    map.cells.set(cells.slice(line * columns, (line + 1) * columns), (row + line) * map.columns + column);
  }
}

/** The table as it is now, built up by applying each message in turn. */
export class State {
  /** @type {Table | null} */
  table = null;
  /** @type {Source[]} */
  sources = [];
  /** Whether a replay has played its recording to the end. It stays so after the replay has closed the stream. */
  hasEnded = false;
  /** @type {HeightMap | null} Null until heights have arrived. They are kept while the daemon is away. */
  heights = null;
  /** @type {Polygon[]} */
  contours = [];
  /** @type {Map<string, Shape[]>} */
  #shapes = new Map();
  /** @type {Map<string, KindOfShape[]>} */
  #kinds = new Map();
  /** @type {Map<number, Touch>} */
  #touches = new Map();

  /** @returns {Shape[]} The shapes that all the sensors see. */
  get shapes() {
    return [...this.#shapes.values()].flat();
  }

  /**
   * @param {number} id A shape's id.
   * @returns {"arm" | "object" | null} Null unless the URL asked for `kinds`, and for the shapes of a TUIO tracker.
   */
  kindOf(id) {
    return [...this.#kinds.values()].flat().find((shape) => shape.id === id)?.kind ?? null;
  }

  /** @returns {Touch[]} The last event of each touch that is down. */
  get touches() {
    return [...this.#touches.values()];
  }

  /** @param {Message} message A whole message, with its parts joined. @returns {void} */
  apply({ hello, table = hello?.table, status, heights, shapes, kinds, touches, contours }) {
    if (hello) this.#kinds.clear();
    if (table) {
      const isSame = `${[table.size_mm, table.grid]}` === `${[this.table?.size_mm, this.table?.grid]}`;
      if (!isSame) {
        this.heights = null;
        this.contours = [];
      }
      this.table = table;
    }
    if (heights && this.table?.grid) {
      this.heights ??= new HeightMap(this.table.size_mm, this.table.grid);
      for (const tile of heights.tiles) copyTile(this.heights, tile);
    }
    if (status) {
      this.sources = status.sources;
      this.hasEnded = this.sources.length > 0 && this.sources.every((source) => source.state === "ended");
    }
    if (shapes) this.#shapes.set(shapes.sensor, shapes.shapes);
    if (kinds) this.#kinds.set(kinds.sensor, kinds.kinds);
    if (contours) this.contours = contours.polygons;
    for (const touch of touches?.events ?? []) {
      if (touch.phase === "down" || touch.phase === "move") this.#touches.set(touch.id, touch);
      else this.#touches.delete(touch.id);
    }
  }
}

/** Follows a daemon's stream, keeps the current `state`, and reconnects by itself. */
export class Client {
  state = new State();
  isConnected = false;
  /** @type {URL} */
  #url;
  /** @type {Options} */
  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #isClosed = false;
  #pendingProbes = 0;
  #lastError = "";
  /** @type {unknown[]} */
  #parts = [];
  /** @type {Map<string, Stamp>} Each sensor's last message. */
  #stamps = new Map();
  /** @type {Map<number, string>} The sensor of each touch that is down. */
  #sensors = new Map();

  /**
   * @param {string | URL} [url] The default is the stream that the launcher has named, or else DEFAULT_URL.
   * @param {Options} [options]
   */
  constructor(url = defaultUrl(), options = {}) {
    if (!/^wss?:\/\/[^/]/.test(`${url}`)) throw new TypeError(`"${url}" is not a stream's URL, such as ${DEFAULT_URL}`);
    this.#url = new URL(url);
    this.#options = options;
    if (this.#url.pathname === "/") this.#url.pathname = "/v1/stream";
    this.#url.searchParams.set("format", "json");
    this.#connect();
  }

  /**
   * Sends a request to the daemon.
   * @param {unknown} request
   * @returns {boolean} False if the client is not connected.
   */
  send(request) {
    if (this.isConnected) this.#socket?.send(JSON.stringify(request));
    return this.isConnected;
  }

  /** Closes the connection, and stops reconnecting. @returns {void} */
  close() {
    this.#isClosed = true;
    this.#disconnect();
  }

  #connect() {
    socketClass()
      .then((Socket) => this.#isClosed || this.#open(Socket))
      .catch((error) => this.#fail(error.message));
  }

  /** @param {typeof WebSocket} Socket */
  #open(Socket) {
    const token = (this.#options.token ?? Reflect.get(globalThis, "process")?.env?.TABLETIDE_TOKEN ?? "").trim();
    // A subprotocol cannot hold every character that a token can.
    const encoded = encodeURIComponent(token).replace(/[()]/g, (each) => `%${each.charCodeAt(0).toString(16)}`);
    const socket = new Socket(this.#url, token ? ["tabletide", encoded] : []);
    this.#socket = socket;
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onerror = (event) =>
      this.#fail(Reflect.get(event, "message") || (this.isConnected ? "it went away" : possibleCauses(token)));
    socket.onclose = ({ reason }) => {
      if (reason && !this.state.hasEnded) this.#handleLoss(`the daemon closed the stream: ${reason}`);
      else this.#fail("it went away");
    };
    /** @param {unknown} _request @param {Parameters<typeof readRefusal>[0]} answer */
    const onRefused = async (_request, answer) => {
      const reason = await readRefusal(answer).catch(() => answer.statusCode);
      if (socket.readyState === socket.CONNECTING) this.#handleLoss(`cannot reach ${this.#url.host}: ${reason}`);
    };
    Reflect.get(socket, "on")?.call(socket, "unexpected-response", onRefused);
    this.#setTimer(TIMEOUT_MS, () => this.#fail("it does not answer"));
  }

  /** @param {Record<string, any>} message */
  #receive(message) {
    this.isConnected = true;
    this.#lastError = "";
    // A still table is as silent as a pulled cable, and a page cannot ping. So after a silence the client sends an
    // empty request, which a living daemon refuses.
    this.#setTimer(PROBE_AFTER_MS, () => {
      this.#pendingProbes += Number(this.send({}));
      this.#setTimer(TIMEOUT_MS, () => this.#fail("it stopped answering"));
    });
    const [[kind, body]] = Object.entries(message);
    if (kind === "refused" && this.#pendingProbes > 0) {
      this.#pendingProbes--;
      return;
    }
    if (kind in SPLIT_FIELDS) {
      this.#parts = this.#parts.concat(body[SPLIT_FIELDS[kind]]);
      if (body.more) return;
      body[SPLIT_FIELDS[kind]] = this.#parts;
      this.#parts = [];
    }
    this.#deliver(message);
  }

  /** @param {Message} message */
  #deliver(message) {
    const body = message.touches ?? message.shapes;
    if (body) this.#stamps.set(body.sensor, body);
    for (const { id, phase } of message.touches?.events ?? []) {
      if (body && phase === "down") this.#sensors.set(id, body.sensor);
      if (phase === "up" || phase === "cancel") this.#sensors.delete(id);
    }
    this.state.apply(message);
    this.#options.onMessage?.(message);
  }

  /** A replay exits when it has ended, so a failure to connect is then no error. @param {string} cause */
  #fail(cause) {
    this.#handleLoss(this.state.hasEnded ? ENDED : `cannot reach ${this.#url.host}: ${cause}`);
  }

  /** @param {string} reason */
  #handleLoss(reason) {
    this.#disconnect();
    this.#setTimer(RETRY_MS, () => this.#connect());
    for (const [sensor, { frame, time_us }] of this.#stamps) {
      const stamp = { frame, time_us, more: false, sensor };
      const own = this.state.touches.filter(({ id }) => this.#sensors.get(id) === sensor);
      this.state.apply({ shapes: { ...stamp, shapes: [] } });
      if (own.length)
        this.#deliver({ touches: { ...stamp, events: own.map((it) => ({ ...it, phase: "cancel", held: false })) } });
    }
    this.state.sources = [];
    if (this.#lastError !== reason) this.#options.onLost?.(reason);
    this.#lastError = reason;
  }

  #disconnect() {
    clearTimeout(this.#timer);
    this.isConnected = false;
    this.#parts = [];
    this.#pendingProbes = 0;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = this.#socket.onerror = () => {};
    this.#socket.close();
  }

  /** @param {number} ms @param {() => void} callback */
  #setTimer(ms, callback) {
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(callback, ms);
  }
}
