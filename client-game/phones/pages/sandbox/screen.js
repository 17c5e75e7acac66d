// The second screen: the sand as a turning relief, and a section through it.

import { find } from "../parts.js";
import "../words.js";
import { Relief } from "./relief.js";
import { drawSection } from "./section.js";

const POLL_MS = 120;
const RETRY_MS = 1000;
const TIMEOUT_MS = 5000;

const section = /** @type {HTMLCanvasElement} */ (find("#section"));
const relief = await Relief.on(/** @type {HTMLCanvasElement} */ (find("#relief")));

/**
 * A scene is the length of its header, the header as JSON, a height for each cell, and a colour for each.
 * @param {ArrayBuffer} bytes
 * @returns {Scene}
 */
function parse(bytes) {
  const start = 4 + new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.slice(4, start)));
  const end = start + 2 * header.columns * header.rows;
  return { ...header, tenths: new Int16Array(bytes.slice(start, end)), colours: new Uint8Array(bytes, end) };
}

/** @returns {Promise<Scene | undefined>} */
async function fetchScene() {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  try {
    const answer = await fetch("/scene", { signal: timeout.signal });
    return answer.ok ? parse(await answer.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}

/** @returns {Promise<void>} */
async function poll() {
  const scene = document.hidden ? undefined : await fetchScene();
  find("#problem").hidden = Boolean(scene);
  setTimeout(poll, scene ? POLL_MS : RETRY_MS);
  if (!scene) return;
  find("h1").textContent = scene.title;
  find("#prompt").textContent = scene.prompt;
  section.hidden = !scene.section;
  relief?.show(scene);
  drawSection(section, scene);
}

void poll();
