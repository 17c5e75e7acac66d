// Where corners are dragged: on a camera's image, or in the projector's picture.

import { CameraView } from "./camera.js";
import { order } from "./daemon.js";
import { asSentences, button, element, find, make, write } from "./page.js";
import { Quad } from "./quad.js";

/** @type {Point[]} */
const FIRST_FRAME = [
  [0.15, 0.1],
  [0.85, 0.1],
  [0.85, 0.9],
  [0.15, 0.9],
];
/** The daemon takes the frame down unless it is asked for again. */
const REMIND_MS = 3000;
const CAMERA_HELP =
  "Drag each corner to where the play area ends, or Tab to it and use the arrows, with Shift for long steps.";
const PROJECTOR_HELP =
  "Watch the table, and drag until the frame's corners lie on the table's. Corner 1 goes where the camera has corner 1.";

export class Stage {
  isProjector = false;
  /** @type {SensorView["status"] | undefined} */
  camera;
  #isDragged = false;
  /** An image that was asked for before this may have the old corners. */
  #savedAt = 0;
  #isPreviewing = false;
  #previewed = Promise.resolve();
  #cameraIndex = 0;
  #view = new CameraView(find("#camera", HTMLCanvasElement), (corners, askedAt) => this.#onImage(corners, askedAt));
  #onCamera = new Quad(element("camera-stage"), () => this.#draft(true));
  #inPicture = new Quad(element("picture"), () => this.#preview());

  constructor() {
    void this.#view.run();
    setInterval(() => this.isProjector && this.#preview(), REMIND_MS);
    button("keep").addEventListener("click", () => this.#keep());
    button("discard").addEventListener("click", () => this.discard());
  }

  /** @param {SensorView[]} sensors */
  show(sensors) {
    const cameras = sensors.map(({ status }) => status).filter(({ senses }) => senses !== "touch");
    this.camera = cameras[this.#cameraIndex];
    this.#view.sensor = this.camera ? { index: this.#cameraIndex, senses: this.camera.senses } : null;
    const choice = element("camera-choice");
    if (cameras.length > 1 && choice.childElementCount === 0) {
      choice.append(
        ...cameras.map(({ name }, index) =>
          Object.assign(make("button", name), { onclick: () => this.#choose(index) }),
        ),
      );
    }
    [...choice.children].forEach(
      (each, index) => (each.ariaPressed = String(index === this.#cameraIndex && !this.isProjector)),
    );
    this.#arrange();
  }

  /** @param {Point[] | null} corners */
  openProjector(corners) {
    this.isProjector = true;
    this.#inPicture.show(corners ?? FIRST_FRAME);
    this.#draft(true);
    this.#preview();
    find(".handle", HTMLElement, element("picture")).focus();
  }

  async discard() {
    const wasProjector = this.isProjector;
    this.isProjector = false;
    this.#draft(false);
    if (wasProjector) await this.#previewed.then(() => order("cancel"));
  }

  /** @param {number} index */
  #choose(index) {
    this.#cameraIndex = index;
    void this.discard();
  }

  async #keep() {
    const { width, height } = this.#view.canvas;
    const pixels = this.#onCamera.corners.map(([x, y]) => [x * width - 0.5, y * height - 0.5]);
    const change = this.isProjector
      ? { projector_corners: this.#inPicture.corners }
      : { corners: { sensor: this.camera?.name, pixels } };
    await this.#previewed;
    if (await order({ change: [change] })) {
      this.isProjector = false;
      this.#draft(false);
    } else if (this.isProjector) {
      this.#preview();
    }
  }

  /** One at a time, so that the last to arrive is the newest. */
  #preview() {
    const send = async () => {
      for (let sent; sent !== this.#inPicture.corners; ) await order({ preview: (sent = this.#inPicture.corners) });
      this.#isPreviewing = false;
    };
    if (!this.#isPreviewing) [this.#isPreviewing, this.#previewed] = [true, send()];
  }

  /** @param {boolean} isDragged */
  #draft(isDragged) {
    [this.#isDragged, this.#savedAt] = [isDragged, performance.now()];
    this.#arrange();
  }

  #arrange() {
    element("camera-stage").hidden = this.isProjector || !this.camera;
    element("projector-stage").hidden = !this.isProjector;
    element("draft").hidden = !this.#isDragged;
    const [title, help] = this.camera
      ? ["What the camera sees", CAMERA_HELP]
      : ["Targets", "This table has no camera. Its targets show on the table itself."];
    write(element("stage-title"), this.isProjector ? "The projector's picture" : title);
    const trouble = this.camera && this.camera.state !== "live" ? asSentences(this.camera.text) : "";
    if (this.isProjector) write(element("stage-help"), PROJECTOR_HELP);
    else write(element("stage-help"), trouble || help, trouble ? "bad" : "");
  }

  /**
   * @param {Point[]} corners
   * @param {number} askedAt
   */
  #onImage(corners, askedAt) {
    const { width, height } = this.#view.canvas;
    element("camera-stage").style.setProperty("--aspect", String(width / height));
    if (!this.#isDragged && askedAt > this.#savedAt)
      this.#onCamera.show(corners.map(([x, y]) => [(x + 0.5) / width, (y + 0.5) / height]));
  }
}
