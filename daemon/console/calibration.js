// The steps of a calibration. The daemon checks and saves each at once.

import { order } from "./daemon.js";
import { button, element, input, make, notify, write } from "./page.js";
import { verdict } from "./sensors.js";
import { Stage } from "./stage.js";

const SAND_HELP =
  "Level the sand, and keep arms out of the box. Then check on the live table that your hand is where it should be.";
const GLASS_HELP = "Drag the corners onto the glass's, or touch the targets below.";
const MOST_FILE_BYTES = 8192;

export class Calibration {
  #stage = new Stage();
  /** @type {CalibrationView | null} */
  #last = null;
  #filledFrom = "";

  constructor() {
    const sensor = () => ({ sensor: this.#stage.camera?.name });
    /** @type {Record<string, () => unknown>} */
    const orders = {
      find: () => ({ change: ["find_sandbox"] }),
      mirror: () => ({ change: [{ mirror: sensor() }] }),
      rotate: () => ({ change: [{ rotate: sensor() }] }),
      background: () => ({ change: ["background"] }),
      forget: () => ({ change: [{ projector_corners: null }] }),
      disc: () => "disc_targets",
      skip: () => "skip_target",
      cancel: () => "cancel",
      undo: () => "undo",
    };
    for (const [id, wish] of Object.entries(orders))
      button(id).addEventListener("click", () => this.#press(button(id), wish()));
    button("frame").addEventListener("click", () => this.#stage.openProjector(this.#last?.projector ?? null));
    button("import").addEventListener("click", () => input("sarndbox").click());
    input("sarndbox").addEventListener("change", importSarndbox);
    onSubmit("step-size", () => [{ size: numbersIn("width", "height") }]);
    onSubmit("step-heights", () => [{ height_range: numbersIn("low", "high") }, { floor: numbersIn("floor")[0] }]);
    addEventListener("hashchange", () => this.#stage.discard());
  }

  /** @param {Overview} overview */
  show({ sensors, table, clients, calibration }) {
    if (!calibration) return;
    /** @param {Sense} sense */
    const has = (sense) => sensors.some(({ status }) => status.senses === sense);
    this.#stage.show(sensors);
    const camera = sensors.find(({ status }) => status === this.#stage.camera);
    const isSand = camera?.status.senses === "depth";
    const shown = {
      "step-table": Boolean(camera),
      find: isSand,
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
        (this.#stage.isProjector || Boolean(calibration.round)) &&
        !clients.some(({ streams }) => streams.includes("guides")),
    };
    for (const [id, isShown] of Object.entries(shown)) element(id).hidden = !isShown;
    button("mirror").disabled = button("rotate").disabled = button("disc").disabled = !camera?.status.calibrated;
    button("frame").disabled = Boolean(calibration.round);
    button("undo").disabled = !calibration.can_undo;
    write(element("table-help"), isSand ? SAND_HELP : GLASS_HELP);
    if (camera) {
      const [word, mood] = verdict(camera);
      write(element("table-state"), mood === "good" ? table.size_mm.map(Math.round).join(" × ") + " mm" : word, mood);
    }
    const kind = calibration.knows_heights ? "Follows the hills" : "Four corners";
    write(
      element("projector-state"),
      calibration.projector ? kind : "Not calibrated",
      calibration.projector ? "good" : "doubt",
    );
    write(button("background"), calibration.has_background ? "Capture the background again" : "Capture the background");
    write(
      element("saves-to"),
      calibration.file
        ? `Each step is saved at once, in ${calibration.file}`
        : "Nothing is saved, because the daemon was started without --config.",
    );
    this.#offerTargets(sensors);
    this.#fill(table);
    this.#showRound(calibration);
  }

  /**
   * @param {HTMLButtonElement} pressed
   * @param {unknown} wish
   */
  async #press(pressed, wish) {
    if (pressed.ariaBusy === "true") return;
    pressed.ariaBusy = "true";
    await this.#stage.discard();
    await order(wish);
    pressed.ariaBusy = "false";
  }

  /** @param {SensorView[]} sensors */
  #offerTargets(sensors) {
    const names = sensors.filter(({ status }) => status.senses !== "depth").map(({ status }) => status.name);
    if (element("touch-targets").dataset.names === names.join("\n")) return;
    element("touch-targets").dataset.names = names.join("\n");
    const offers = names.map((sensor) => {
      const offer = make("button", names.length > 1 ? `Targets for “${sensor}”` : "Touch the targets");
      offer.addEventListener("click", () => this.#press(offer, { touch_targets: { sensor } }));
      return offer;
    });
    element("touch-targets").replaceChildren(...offers);
  }

  /**
   * Only when the daemon's values change, so that typing is not undone.
   * @param {Table} table
   */
  #fill({ size_mm: [width, height], height_range_mm: range, floor_mm: floor }) {
    const values = { width, height, low: range?.[0], high: range?.[1], floor };
    if (this.#filledFrom === JSON.stringify(values)) return;
    this.#filledFrom = JSON.stringify(values);
    for (const [id, value] of Object.entries(values)) input(id).value = String(value ?? "");
  }

  /** @param {CalibrationView} calibration */
  #showRound(calibration) {
    const { round, outcome } = calibration;
    write(element("round-text"), round?.text ?? "");
    element("round-progress").setAttribute("value", String(round?.progress ?? 0));
    if (round && !this.#last?.round) element("round").scrollIntoView({ block: "nearest" });
    if (outcome && this.#last && !this.#last.outcome) notify(outcome.Ok ?? outcome.Err ?? "", !outcome.Ok);
    this.#last = calibration;
  }
}

/** @param {string[]} ids */
function numbersIn(...ids) {
  return ids.map((id) => (input(id).value === "" ? null : input(id).valueAsNumber));
}

/**
 * @param {string} id
 * @param {() => unknown[]} changes
 */
function onSubmit(id, changes) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    void order({ change: changes() });
  });
}

async function importSarndbox() {
  const files = [...(input("sarndbox").files ?? [])];
  const [layout, matrix] = [/\.txt$/i, /\.dat$/i].map((ending) => files.find(({ name }) => ending.test(name)));
  if (layout && files.every(({ size }) => size <= MOST_FILE_BYTES)) {
    const bytes = matrix && [...new Uint8Array(await matrix.arrayBuffer())];
    await order({ change: [{ sarndbox: { layout: await layout.text(), matrix: bytes } }] });
  } else {
    notify("choose SARndbox's BoxLayout.txt, with its ProjectorMatrix.dat if you have that", true);
  }
  input("sarndbox").value = "";
}
