// The Calibrate page. The daemon checks and saves each step at once.

import { CornerEditor } from "./corner-editor.js";
import { sendCommand } from "./daemon.js";
import { asSentences, button, element, input, make, notify, write } from "./page.js";
import { healthOf } from "./sensors.js";

const SAND_HELP =
  "Level the sand, and keep arms out of the box. Then check on the live table that your hand is where it should be.";
const SEVERAL_HELP =
  "Shape a few hills where the cameras' views overlap, and keep arms out of the box. Finding the table places all the cameras.";
const GLASS_HELP = "Drag the corners onto the glass's, or touch the targets below.";
const MAX_FILE_BYTES = 8192;

export class Calibration {
  #editor = new CornerEditor();
  /** @type {CalibrationView | null} */
  #last = null;
  #hasBothKinds = false;

  constructor() {
    const sensor = () => ({ sensor: this.#editor.camera?.name });
    /** @type {Record<string, () => unknown>} */
    const commands = {
      find: () => ({ change: ["find_sandbox"] }),
      place: () => ({ change: [{ place: sensor() }] }),
      mirror: () => ({ change: [{ mirror: sensor() }] }),
      rotate: () => ({ change: [{ rotate: sensor() }] }),
      forget: () => ({ change: ["forget_projector"] }),
      // Without a name, all the cameras of one kind read the patterns.
      patterns: () => ({ patterns: this.#hasBothKinds ? sensor() : {} }),
      disc: () => "disc_targets",
      skip: () => "skip_target",
      cancel: () => "cancel",
      undo: () => "undo",
      redo: () => "redo",
    };
    for (const [id, command] of Object.entries(commands))
      button(id).addEventListener("click", () => this.#press(button(id), command()));
    button("background").addEventListener("click", () => this.#capture(button("background"), false));
    button("force-background").addEventListener("click", () => this.#capture(button("force-background"), true));
    button("frame").addEventListener("click", () => this.#editor.openProjector(this.#last?.projector ?? null));
    button("import").addEventListener("click", () => input("sarndbox").click());
    input("sarndbox").addEventListener("change", importSarndbox);
    addEventListener("hashchange", () => this.#editor.discard());
  }

  /** @param {Overview} overview */
  show({ sensors, table, clients, calibration }) {
    if (!calibration) return;
    /** @param {Sense} sense */
    const has = (sense) => sensors.some(({ status }) => status.senses === sense);
    if (calibration.round && this.#editor.isProjector) void this.#editor.discard();
    this.#editor.show(sensors);
    this.#hasBothKinds = has("depth") && has("infrared");
    const camera = sensors.find(({ status }) => status === this.#editor.camera);
    const isSand = camera?.status.senses === "depth";
    const hasSeveral = isSand && sensors.filter(({ status }) => status.senses === "depth").length > 1;
    const shown = {
      "step-patterns": Boolean(camera),
      "step-table": Boolean(camera),
      skip: calibration.round?.has_targets,
      find: isSand,
      place: hasSeveral,
      "step-size": !has("depth"),
      "step-heights": has("depth"),
      "projector-help": has("depth"),
      disc: has("depth"),
      import: has("depth"),
      forget: Boolean(calibration.projector),
      "step-glass": has("infrared") || has("touch"),
      "background-help": has("infrared"),
      "background-row": has("infrared"),
      round: Boolean(calibration.round),
      "stage-help": !calibration.round,
      "no-projector":
        (this.#editor.isProjector || Boolean(calibration.round)) &&
        !clients.some(({ streams }) => streams.includes("guides")),
    };
    for (const [id, isShown] of Object.entries(shown)) element(id).hidden = !isShown;
    write(button("undo"), `Undo ${calibration.undo ?? ""}`.trim());
    write(button("redo"), `Redo ${calibration.redo ?? ""}`.trim());
    write(element("table-help"), hasSeveral ? SEVERAL_HELP : isSand ? SAND_HELP : GLASS_HELP);
    if (camera) {
      const [word, severity] = healthOf(camera);
      write(
        element("table-state"),
        severity === "good" ? table.size_mm.map(Math.round).join(" × ") + " mm" : word,
        severity,
      );
    }
    const kind = calibration.knows_heights ? "Follows the hills" : "Four corners";
    write(
      element("projector-state"),
      calibration.projector ? kind : "Not calibrated",
      calibration.projector ? "good" : "warning",
    );
    write(button("background"), calibration.has_background ? "Capture the background again" : "Capture the background");
    write(
      element("saves-to"),
      calibration.file
        ? `Each step is saved at once, in ${calibration.file}`
        : "Nothing is saved, because the daemon was started without --config.",
    );
    this.#showTargetButtons(sensors);
    enableSteps(calibration, Boolean(camera?.status.calibrated));
    this.#showRound(calibration);
  }

  /**
   * @param {HTMLButtonElement} pressed
   * @param {unknown} command
   * @returns {Promise<boolean>} Whether it was refused.
   */
  async #press(pressed, command) {
    if (pressed.ariaBusy === "true") return false;
    pressed.ariaBusy = "true";
    button("force-background").hidden = true;
    notify("");
    await this.#editor.discard();
    const isDone = await sendCommand(command);
    pressed.ariaBusy = "false";
    return !isDone;
  }

  /**
   * @param {HTMLButtonElement} pressed
   * @param {boolean} isForced
   */
  async #capture(pressed, isForced) {
    const isRefused = await this.#press(pressed, { change: [{ background: { is_forced: isForced } }] });
    button("force-background").hidden = !isRefused;
  }

  /** @param {SensorView[]} sensors */
  #showTargetButtons(sensors) {
    const names = sensors.filter(({ status }) => status.senses !== "depth").map(({ status }) => status.name);
    if (element("touch-targets").dataset.names === names.join("\n")) return;
    element("touch-targets").dataset.names = names.join("\n");
    const buttons = names.map((sensor) => {
      const start = make("button", names.length > 1 ? `Targets for “${sensor}”` : "Touch the targets");
      start.addEventListener("click", () => this.#press(start, { touch_targets: { sensor } }));
      return start;
    });
    element("touch-targets").replaceChildren(...buttons);
  }

  /** @param {CalibrationView} calibration */
  #showRound(calibration) {
    const { round, outcome } = calibration;
    write(element("round-text"), round?.text ?? "");
    element("round-progress").setAttribute("value", String(round?.progress ?? 0));
    write(element("outcome"), asSentences(outcome?.Ok ?? outcome?.Err ?? ""), outcome?.Ok ? "good" : "bad");
    if (round && !this.#last?.round) element("round").scrollIntoView({ block: "nearest" });
    if (outcome && this.#last?.round) element("outcome").scrollIntoView({ block: "nearest" });
    this.#last = calibration;
  }
}

/**
 * While targets are shown, the daemon takes no other step.
 * @param {CalibrationView} calibration
 * @param {boolean} hasCorners
 */
function enableSteps({ round, undo, redo }, hasCorners) {
  /** @type {Record<string, boolean | undefined>} */
  const possible = { mirror: hasCorners, rotate: hasCorners, disc: hasCorners, undo: !!undo, redo: !!redo };
  for (const step of element("steps").querySelectorAll("button")) {
    step.disabled = Boolean(round) || possible[step.id] === false;
  }
}

async function importSarndbox() {
  const files = [...(input("sarndbox").files ?? [])];
  const [layout, matrix] = [/\.txt$/i, /\.dat$/i].map((ending) => files.find(({ name }) => ending.test(name)));
  if (layout && files.every(({ size }) => size <= MAX_FILE_BYTES)) {
    const bytes = matrix && [...new Uint8Array(await matrix.arrayBuffer())];
    await sendCommand({ change: [{ sarndbox: { layout: await layout.text(), matrix: bytes } }] });
  } else {
    notify("choose SARndbox's BoxLayout.txt, with its ProjectorMatrix.dat if you have that", true);
  }
  input("sarndbox").value = "";
}
