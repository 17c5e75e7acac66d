// What a game needs to draw in register with the sand.

/** @import { HeightMap, Point, State, Table } from "./tabletide.js" */

/** Sand bends by less than a millimetre over a cell of this size. */
const CELL_MM = 12;
const MAX_CELLS = 160;
/** Without a calibration, heights up to this stay within clip space. */
const DEPTH_MM = 4000;

/** Says where to draw in a window that fills the projector's picture. A table with no calibration is fitted into it. */
export class Projector {
  /** @type {Point} */
  #windowPx;

  /** @param {Table} table @param {Point} windowPx */
  constructor({ size_mm: [width, height], clip_from_table }, windowPx) {
    const pxPerMm = Math.min(windowPx[0] / width, windowPx[1] / height);
    const [x, y] = windowPx.map((side) => (2 * pxPerMm) / side);
    this.#windowPx = windowPx;
    /** Row by row, from [x, y, height, 1] to WebGL's clip space. */
    this.clipFromTable = clip_from_table ?? [
      [x, 0, 0, (-x * width) / 2],
      [0, -y, 0, (y * height) / 2],
      [0, 0, -1 / DEPTH_MM, 0],
      [0, 0, 0, 1],
    ];
  }

  /**
   * The position in the window, from its top left corner, that lights a point at a height.
   * @param {Point} point
   * @param {number} heightMm
   * @returns {Point}
   */
  pixelOf([x, y], heightMm) {
    const [right, up, , w] = this.clipFromTable.map(([a, b, c, d]) => a * x + b * y + c * heightMm + d);
    return [((1 + right / w) / 2) * this.#windowPx[0], ((1 - up / w) / 2) * this.#windowPx[1]];
  }
}

/**
 * The sand as triangles, to draw a picture on through a Projector's matrix and with a depth test. A vertex is x, y and the
 * height. Its uv is its place in a picture of the table, from 0 to 1. Without sand the mesh is flat.
 * @param {Table} table
 * @param {HeightMap | null} sand
 * @returns {{ vertices: Float32Array, uvs: Float32Array, triangles: Uint16Array }}
 */
export function sandMesh({ size_mm: [width, height] }, sand) {
  const [columns, rows] = [width, height].map((side) => Math.min(Math.ceil(side / CELL_MM), MAX_CELLS));
  const count = (columns + 1) * (rows + 1);
  const vertices = new Float32Array(3 * count);
  const uvs = new Float32Array(2 * count);
  const triangles = new Uint16Array(6 * columns * rows);
  for (let row = 0, at = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, at++) {
      const x = (column / columns) * width;
      const y = (row / rows) * height;
      const below = at + columns + 1;
      vertices.set([x, y, sand?.heightAt([x, y]) ?? 0], 3 * at);
      uvs.set([column / columns, row / rows], 2 * at);
      if (column < columns && row < rows) triangles.set([at, at + 1, below + 1, at, below + 1, below], 6 * (at - row));
    }
  }
  return { vertices, uvs, triangles };
}

// WebGL reads a matrix column by column, so the rows that it is given are multiplied from the other side.
const VERTEX_SHADER = `attribute vec3 vertex; attribute vec2 uv; uniform mat4 rows; varying vec2 place;
  void main() { place = uv; gl_Position = vec4(vertex, 1.0) * rows; }`;
const FRAGMENT_SHADER = `precision highp float; uniform sampler2D picture; varying vec2 place;
  void main() { gl_FragColor = texture2D(picture, place); }`;

/** Makes what is drawn at a point of a picture land on the sand at that point. The picture covers the whole table. */
export class Warp {
  /** @type {HTMLCanvasElement} */
  #canvas;
  /** @type {WebGLRenderingContext} */
  #gl;
  /** @type {{ rows: WebGLUniformLocation | null, buffers: WebGLBuffer[] }} */
  #resources;

  /** @param {HTMLCanvasElement} canvas It should fill the page, and is used for nothing else. */
  constructor(canvas) {
    const gl = canvas.getContext("webgl", { alpha: false, antialias: false });
    if (!gl) throw new Error("this browser has no WebGL");
    this.#canvas = canvas;
    this.#gl = gl;
    this.#resources = prepare(gl);
    // A driver may take the context away, as after a sleep. It is given back only if this is asked for.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (this.#resources = prepare(gl)));
  }

  /** @param {State} state @param {TexImageSource} picture Such as another canvas. @returns {void} */
  draw({ table, heights }, picture) {
    if (!table) return;
    const gl = this.#gl;
    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const { vertices, uvs, triangles } = sandMesh(table, heights);
    for (const [index, numbers] of [vertices, uvs].entries()) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#resources.buffers[index]);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STREAM_DRAW);
    }
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STREAM_DRAW);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.uniformMatrix4fv(this.#resources.rows, false, new Projector(table, [width, height]).clipFromTable.flat());
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_SHORT, 0);
  }
}

/** @param {WebGLRenderingContext} gl @returns {{ rows: WebGLUniformLocation | null, buffers: WebGLBuffer[] }} */
function prepare(gl) {
  const program = gl.createProgram();
  for (const [index, source] of [VERTEX_SHADER, FRAGMENT_SHADER].entries()) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const buffers = Object.entries({ vertex: 3, uv: 2 }).map(([name, floats]) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.enableVertexAttribArray(gl.getAttribLocation(program, name));
    gl.vertexAttribPointer(gl.getAttribLocation(program, name), floats, gl.FLOAT, false, 0, 0);
    return buffer;
  });
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  // From one side, a hill hides what is behind it.
  gl.enable(gl.DEPTH_TEST);
  return { rows: gl.getUniformLocation(program, "rows"), buffers };
}
