// Polls the daemon for its overview, and hands that to each part of the page.

import { Calibration } from "./calibration.js";
import { fetchOverview, hasToken, storeToken } from "./daemon.js";
import { Fields } from "./fields.js";
import { asSentences, element, input, sleep, write } from "./page.js";
import { Recording } from "./recording.js";
import { offerReport } from "./report.js";
import { showClients, showSensors, healthOf } from "./sensors.js";
import { Steering } from "./steering.js";
import { Stream } from "./stream.js";
import { TableView } from "./table.js";
import { UsageTable } from "./usage.js";

const POLL_INTERVAL_MS = 400;

const stream = new Stream();
const recording = new Recording();
const parts = [
  new Steering(new TableView(stream), stream),
  new Calibration(),
  new Fields(),
  new UsageTable(),
  recording,
];
let isAuthorised = false;
let canCalibrate = false;

function showPage() {
  const page = location.hash === "#calibrate" && canCalibrate ? "calibrate" : "live";
  for (const link of element("pages").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
    element(link.hash.slice(1)).hidden = !isAuthorised || !link.ariaCurrent;
  }
  element("pages").hidden = !isAuthorised || !canCalibrate;
}

/** @param {Overview} overview */
function showHealth({ sensors, is_stuck, calibration }) {
  const healths = sensors.filter(({ status }) => status.senses !== "touch" || status.state !== "waiting").map(healthOf);
  const [word, severity] = healths.find((each) => each[1] === "bad") ??
    healths.find((each) => each[1] === "warning") ?? [calibration ? "Live" : "Replay", "good"];
  if (is_stuck) write(element("health"), "Stuck", "bad");
  else if (calibration?.round) write(element("health"), "Calibrating", "warning");
  else write(element("health"), word, severity);
}

/** @param {Overview} overview */
function showBanner({ sensors, calibration }) {
  const down = sensors.find(
    ({ status }) => status.state === "lost" || (status.state === "waiting" && status.senses !== "touch"),
  );
  const unplaced = sensors.find(
    ({ status }) =>
      !status.calibrated && sensors.some((other) => other.status.senses === status.senses && other.status.calibrated),
  );
  /** @type {[unknown, string, boolean][]} Each is a condition, a text, and whether calibrating would help. */
  const banners = [
    [!calibration, "This is a replay, so there are no raw images, and nothing can be calibrated.", false],
    [down, `“${down?.status.name}” is not working. ${asSentences(down?.status.text ?? "")}`, false],
    [calibration?.round, "The table is being calibrated, and does not show its game.", true],
    [sensors.some(({ metrics }) => metrics.moved_mm !== null), "A camera has moved since it was calibrated.", true],
    [sensors.some(({ metrics }) => metrics.has_lost_box), "The camera does not see the box. Is it covered?", true],
    [unplaced, `“${unplaced?.status.name}” has no place on the table yet, so it is left out.`, true],
    [
      sensors.some(({ status }) => !status.calibrated),
      "This table is not calibrated, so the camera's whole view is the table.",
      true,
    ],
  ];
  const [, text, offersCalibration] = banners.find(([holds]) => holds) ?? [];
  element("banner").hidden = !text;
  element("invitation").hidden = !offersCalibration;
  write(element("banner-text"), text ?? "");
}

/** @param {Overview | null} overview */
function refresh(overview) {
  isAuthorised = overview !== null;
  element("login").hidden = isAuthorised;
  document.body.classList.remove("offline");
  if (overview) {
    canCalibrate = Boolean(overview.calibration);
    stream.keepOpen();
    for (const show of [showHealth, showBanner, showSensors, showClients]) show(overview);
    for (const part of parts) part.show(overview);
  }
  showPage();
}

/** Marks everything that the daemon last said as unknown. */
function showOffline() {
  document.body.classList.add("offline");
  write(element("health"), "The daemon does not answer", "bad");
  write(element("login-error"), "The daemon does not answer. The token is tried as soon as it does.", "bad");
  for (const pill of document.querySelectorAll("main .pill")) {
    if (pill instanceof HTMLElement) write(pill, "Unknown");
  }
  recording.showOffline();
}

/** Returns once a token has been typed. */
async function askForToken() {
  write(element("health"), "Locked", "warning");
  write(element("login-error"), hasToken() ? "That is not the token." : "", "bad");
  input("token").focus();
  await new Promise((resume) => element("login").addEventListener("submit", resume, { once: true }));
}

async function poll() {
  for (;;) {
    const overview = await fetchOverview().catch(() => undefined);
    try {
      if (overview === undefined) showOffline();
      else refresh(overview);
    } catch (error) {
      // This is a bug in the page. It is reported as an unhandled rejection, and must not end the loop.
      void Promise.reject(error);
    }
    await (overview === null ? askForToken() : sleep(POLL_INTERVAL_MS));
  }
}

element("login").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = input("token").value.trim();
  // A token is printable ASCII, and any other character would make the header invalid.
  storeToken(typed.replace(/[^!-~]/g, "_"));
  input("token").value = "";
  write(element("login-error"), "");
});
addEventListener("hashchange", () => {
  showPage();
  scrollTo(0, 0);
});
offerReport();
void poll();
