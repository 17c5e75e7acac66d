// The editor in which the table's corners are dragged, on a camera's image or in the projector's picture.

import { CameraView } from "./camera.js";
import { sendCommand } from "./daemon.js";
import { asSentences, button, element, find, make, write } from "./page.js";
import { Quad } from "./quad.js";

/** @type {Point[]} */
const FIRST_FRAME = [
  [0.15, 0.1],
  [0.85, 0.1],
  [0.85, 0.9],
  [0.15, 0.9],
];
/** The daemon stops showing the preview frame unless it is sent again. */
const RESEND_MS = 3000;
const CAMERA_HELP =
  "Drag each corner to where the play area ends, or Tab to it and use the arrows, with Shift for long steps.";
const PROJECTOR_HELP =
  "Watch the table, and drag until the frame's corners lie on the table's. Corner 1 goes where the camera has corner 1.";

export class CornerEditor {
  isProjector = false;
  /** @type {SensorView["status"] | undefined} */
  camera;
  #isDragged = false;
  /** An image that was requested before this time may have the old corners. */
  #savedAt = 0;
  #isPreviewing = false;
  #previewed = Promise.resolve();
  /** @type {string | undefined} The name of the camera that was chosen, which may have gone since. */
  #chosen;
  /** @type {SensorView[]} */
  #sensors = [];
  /** @type {Point[]} The table's corners in the camera's image before the drag, in pixels. */
  #cameraFrom = [];
  /** @type {Point[] | null} The same in the projector's picture, if they were known. */
  #projectorFrom = null;
  #view;
  #cameraQuad;
  #projectorQuad;

  constructor() {
    const canvas = find("#camera", HTMLCanvasElement);
    this.#view = new CameraView(canvas, (corners, requestedAt) => this.#onImage(corners, requestedAt));
    this.#cameraQuad = new Quad(element("camera-stage"), () => this.#setDragged(true));
    this.#projectorQuad = new Quad(element("picture"), () => this.#preview());
    void this.#view.run();
    setInterval(() => this.isProjector && this.#preview(), RESEND_MS);
    button("keep").addEventListener("click", () => this.#save());
    button("discard").addEventListener("click", () => this.discard());
  }

  /** @param {SensorView[]} sensors */
  show(sensors) {
    this.#sensors = sensors;
    const cameras = sensors.map(({ status }) => status).filter(({ senses }) => senses !== "touch");
    const camera = cameras.find(({ name }) => name === this.#chosen) ?? cameras[0];
    // Corners that were dragged on one camera's image mean nothing on another's.
    if (camera?.name !== this.camera?.name && !this.isProjector) {
      this.#setDragged(false);
      this.#cameraQuad.show([]);
    }
    this.camera = camera;
    this.#view.sensor = camera ? { index: cameras.indexOf(camera), senses: camera.senses } : null;
    this.#cameraQuad.hidesFarCorners = cameras.filter(({ senses }) => senses === camera?.senses).length > 1;
    this.#showCameraChoice(cameras.length > 1 ? cameras.map(({ name }) => name) : []);
    this.#updateLayout();
  }

  /** @param {Point[] | null} corners */
  openProjector(corners) {
    this.isProjector = true;
    this.#projectorFrom = corners;
    this.#projectorQuad.show(corners ?? FIRST_FRAME);
    this.#setDragged(true);
    this.#preview();
    find(".handle", HTMLElement, element("picture")).focus();
  }

  async discard() {
    const wasProjector = this.isProjector;
    this.isProjector = false;
    this.#setDragged(false);
    if (wasProjector) await this.#previewed.then(() => sendCommand("end_preview"));
  }

  /** @param {string[]} names */
  #showCameraChoice(names) {
    const choice = element("camera-choice");
    if (choice.dataset.names !== names.join("\n")) {
      choice.dataset.names = names.join("\n");
      const buttons = names.map((name) => Object.assign(make("button", name), { onclick: () => this.#choose(name) }));
      choice.replaceChildren(...buttons);
    }
    for (const option of choice.children) {
      option.ariaPressed = String(option.textContent === this.camera?.name && !this.isProjector);
    }
  }

  /** @param {string} name */
  #choose(name) {
    this.#chosen = name;
    void this.discard();
    // A button that is pressed next must mean this camera, even before the next overview has come.
    this.show(this.#sensors);
  }

  async #save() {
    const { width, height } = this.#view.canvas;
    const pixels = this.#cameraQuad.corners.map(([x, y]) => [x * width - 0.5, y * height - 0.5]);
    const change = this.isProjector
      ? { projector_corners: { from: this.#projectorFrom, places: this.#projectorQuad.corners } }
      : { corners: { sensor: this.camera?.name, from: this.#cameraFrom, pixels } };
    await this.#previewed;
    if (await sendCommand({ change: [change] })) {
      this.isProjector = false;
      this.#setDragged(false);
    } else if (this.isProjector) {
      this.#preview();
    }
  }

  /** Sends the corners to the projector, one request at a time, so that the last to arrive is the newest. */
  #preview() {
    const send = async () => {
      let sent;
      while (sent !== this.#projectorQuad.corners) {
        sent = this.#projectorQuad.corners;
        await sendCommand({ preview: sent });
      }
      this.#isPreviewing = false;
    };
    if (this.#isPreviewing) return;
    this.#isPreviewing = true;
    this.#previewed = send();
  }

  /** @param {boolean} isDragged */
  #setDragged(isDragged) {
    this.#isDragged = isDragged;
    this.#savedAt = performance.now();
    this.#updateLayout();
  }

  #updateLayout() {
    element("camera-stage").hidden = this.isProjector || !this.camera;
    element("projector-stage").hidden = !this.isProjector;
    element("draft").hidden = !this.#isDragged;
    const title = this.camera ? "What the camera sees" : "Targets";
    const help = this.camera ? CAMERA_HELP : "This table has no camera. Its targets show on the table itself.";
    write(element("stage-title"), this.isProjector ? "The projector's picture" : title);
    const problem = this.camera && this.camera.state !== "live" ? asSentences(this.camera.text) : "";
    if (this.isProjector) write(element("stage-help"), PROJECTOR_HELP);
    else write(element("stage-help"), problem || help, problem ? "bad" : "");
  }

  /**
   * @param {Point[]} corners
   * @param {number} requestedAt
   */
  #onImage(corners, requestedAt) {
    const { width, height } = this.#view.canvas;
    element("camera-stage").style.setProperty("--aspect", String(width / height));
    if (this.#isDragged || requestedAt <= this.#savedAt) return;
    this.#cameraFrom = corners;
    this.#cameraQuad.show(corners.map(([x, y]) => [(x + 0.5) / width, (y + 0.5) / height]));
  }
}
