// A card for each sensor, and the list of clients.

import { CameraView } from "./camera.js";
import { asSentences, element, find, make, write } from "./page.js";

/**
 * @param {SensorView} sensor
 * @returns {[string, "good" | "warning" | "bad"]}
 */
export function healthOf({ status, metrics }) {
  if (status.state === "lost") return ["Lost", "bad"];
  if (status.state === "waiting") return ["Waiting", "warning"];
  if (status.state === "ended") return ["Ended", "warning"];
  if (metrics.has_lost_box) return ["Sees no box", "bad"];
  if (metrics.moved_mm !== null) return ["Knocked", "bad"];
  return status.calibrated ? ["Live", "good"] : ["Not calibrated", "warning"];
}

/** @param {Overview} overview */
export function showSensors({ sensors, calibration }) {
  const list = element("sensors");
  const kinds = [Boolean(calibration), ...sensors.map(({ status }) => status.senses)].join();
  if (list.dataset.kinds !== kinds) {
    list.dataset.kinds = kinds;
    list.replaceChildren(...sensors.map(() => find("#sensor", HTMLTemplateElement).content.cloneNode(true)));
    sensors.forEach(({ status: { senses } }, index) => {
      const view = new CameraView(find("canvas", HTMLCanvasElement, list.children[index]));
      view.sensor = calibration && senses !== "touch" ? { index, senses } : null;
      void view.run();
    });
  }
  sensors.forEach((sensor, index) => {
    /** @param {string} selector */
    const part = (selector) => find(selector, HTMLElement, list.children[index]);
    write(part("h2"), sensor.status.name);
    write(part(".pill"), ...healthOf(sensor));
    write(part(".text"), sensor.status.text === "live" ? "" : asSentences(sensor.status.text));
    part("dl").replaceChildren(
      ...figures(sensor).map(([name, value]) => make("div", make("dt", name), make("dd", value))),
    );
  });
}

/** @param {SensorView} sensor */
function figures({ status, metrics, processed, skipped, rejected }) {
  const isDepth = status.senses === "depth";
  const isTouch = status.senses === "touch";
  /** @type {[string, string | null | undefined | false][]} */
  const all = [
    ["Rate", metrics.rate_hz !== null && `${Math.round(metrics.rate_hz)} Hz`],
    ["Noise", metrics.noise !== null && `${metrics.noise.toFixed(1)} ${isDepth ? "mm" : "levels"}`],
    [isDepth ? "Lost readings" : "Glare", metrics.lost_share !== null && `${(100 * metrics.lost_share).toFixed(1)}%`],
    isTouch ? ["Packets", processed.toLocaleString()] : ["Image", metrics.image_px?.join(" × ")],
    ["Skipped", !isTouch && skipped.toLocaleString()],
    ["Rejected", rejected.toLocaleString()],
    ["Trackers", metrics.trackers.join(", ")],
  ];
  return all.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** @param {Overview} overview */
export function showClients({ clients, refused_requests, dropped_clients }) {
  write(
    element("client-facts"),
    `${clients.length} connected, ${dropped_clients} dropped, ${refused_requests} turned away`,
  );
  const rows = clients.map(({ name, address, streams, connected_s }) => {
    const who =
      name === location.origin ? "A console" : name || (streams.includes("guides") ? "A game window" : "A program");
    return make("tr", ...[who, address, streams.join(", "), duration(connected_s)].map((text) => make("td", text)));
  });
  element("clients").replaceChildren(...rows);
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}
