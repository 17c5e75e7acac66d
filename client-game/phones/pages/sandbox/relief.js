// Draws the sand as a block of land that turns slowly.

const TURN_S = 60;

export class Relief {
  #gl;
  #program;
  /** @type {number} */
  #heights;
  /** @type {number} */
  #colours;
  #indexCount = 0;
  /** @type {Scene | undefined} */
  #scene;

  /** @param {HTMLCanvasElement} canvas @returns {Promise<Relief | undefined>} Nothing without WebGL. */
  static async on(canvas) {
    const sources = await Promise.all(
      ["vert", "frag"].map(async (kind) => (await fetch(`/sandbox/relief.${kind}`)).text()),
    );
    const gl = canvas.getContext("webgl2");
    canvas.addEventListener("webglcontextlost", () => location.reload());
    return gl ? new Relief(gl, sources) : undefined;
  }

  /** @param {WebGL2RenderingContext} gl @param {string[]} sources */
  constructor(gl, sources) {
    this.#gl = gl;
    this.#program = gl.createProgram();
    for (const [index, kind] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    gl.useProgram(this.#program);
    gl.enable(gl.DEPTH_TEST);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    [this.#heights, this.#colours] = ["heights", "colours"].map((name, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
        gl.texParameteri(gl.TEXTURE_2D, filter, unit ? gl.LINEAR : gl.NEAREST);
      for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
        gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
      gl.uniform1i(this.#uniform(name), unit);
      return gl.TEXTURE0 + unit;
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    requestAnimationFrame((ms) => this.#draw(ms));
  }

  /** @param {Scene} scene @returns {void} */
  show(scene) {
    const gl = this.#gl;
    const { columns, rows } = scene;
    if (columns !== this.#scene?.columns || rows !== this.#scene?.rows) this.#makeMesh(columns + 2, rows + 2);
    this.#scene = scene;
    gl.activeTexture(this.#heights);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R16I, columns, rows, 0, gl.RED_INTEGER, gl.SHORT, scene.tenths);
    gl.activeTexture(this.#colours);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, columns, rows, 0, gl.RGB, gl.UNSIGNED_BYTE, scene.colours);
    const [[ax, ay], [bx, by]] = scene.section?.ends ?? [
      [-9, -9],
      [-9, -8],
    ];
    gl.uniform4f(this.#uniform("line"), ax, ay, bx, by);
    gl.uniform2f(this.#uniform("size"), ...scene.size_mm);
    gl.uniform1f(this.#uniform("contour"), scene.contour_mm);
    gl.uniform1f(this.#uniform("floorHeight"), scene.lowest_mm - 20);
  }

  /** @param {string} name @returns {WebGLUniformLocation | null} */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }

  /** The outermost points are the foot of the block. @param {number} columns @param {number} rows @returns {void} */
  #makeMesh(columns, rows) {
    const indices = [];
    for (let corner = 0; corner < columns * (rows - 1); corner++) {
      if ((corner + 1) % columns)
        indices.push(corner, corner + 1, corner + columns, corner + 1, corner + columns + 1, corner + columns);
    }
    this.#indexCount = indices.length;
    this.#gl.bufferData(this.#gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(indices), this.#gl.STATIC_DRAW);
  }

  /** @param {number} ms @returns {void} */
  #draw(ms) {
    requestAnimationFrame((ms) => this.#draw(ms));
    const gl = this.#gl;
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.uniform1f(this.#uniform("aspect"), width / height);
    gl.uniform1f(this.#uniform("angle"), 2 * Math.PI * ((ms / 1000 / TURN_S) % 1));
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawElements(gl.TRIANGLES, this.#indexCount, gl.UNSIGNED_INT, 0);
  }
}
