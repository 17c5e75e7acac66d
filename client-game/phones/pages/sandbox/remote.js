// The teacher's remote. Each answer of the table says how it stands, so several remotes agree.

import { button, find, make } from "../parts.js";
import { loadItem, saveItem } from "../storage.js";
import { tr } from "../words.js";

const POLL_MS = 1000;
const TIMEOUT_MS = 5000;
const CONTOURS_MM = [0, 5, 10, 20, 50];
const SWITCHES = /** @type {const} */ (["rain", "freeze", "lock", "section", "marbles"]);

const sea = /** @type {HTMLInputElement} */ (find("#sea"));
const password = /** @type {HTMLInputElement} */ (find("#password"));

let key = location.hash.slice(1) || (loadItem("remote") ?? "");
/** @type {RemoteState | undefined} */
let state;
let isSliding = false;
/** Requests go one after another, so that no answer overtakes a newer one. */
let queue = Promise.resolve();
let waiting = 0;

/** @param {HTMLElement} element @param {boolean} isOn @returns {HTMLElement} */
function pressed(element, isOn) {
  element.setAttribute("aria-pressed", `${isOn}`);
  return element;
}

/**
 * A button that is replaced under a finger would lose its tap, so those that are the same stay.
 * @param {HTMLElement} parent
 * @param {[label: string, isOn: boolean, command: object][]} choices
 * @returns {void}
 */
function showChoices(parent, choices) {
  const signature = JSON.stringify(choices.map(([label, , command]) => [label, command]));
  if (parent.dataset.choices !== signature) {
    parent.dataset.choices = signature;
    parent.replaceChildren(
      ...choices.map(([label, , command]) => button("choice", () => send(command), make("span", label))),
    );
  }
  choices.forEach(([, isOn], index) => pressed(/** @type {HTMLElement} */ (parent.children[index]), isOn));
}

/** @param {number} mm @returns {string} */
const metres = (mm) => `${Math.round(10 * mm * (state?.metres_per_mm ?? 0)) / 10} m`;

/** @param {RemoteState} now @returns {void} */
function show(now) {
  state = now;
  showChoices(find("#lessons"), [
    [tr("Free play"), now.lesson === null, { lesson: null }],
    ...now.lessons.map(
      ({ name, title }) => /** @type {[string, boolean, object]} */ ([title, name === now.lesson, { lesson: name }]),
    ),
  ]);
  showChoices(
    find("#contours"),
    CONTOURS_MM.map((mm) => [mm ? metres(mm) : tr("None"), mm === now.contour_mm, { contour_mm: mm }]),
  );
  find("#prompt").textContent = now.notice || now.prompt;
  for (const name of SWITCHES) pressed(find(`#${name}`), now[name]);
  if (!isSliding) sea.value = `${now.sea_mm}`;
  find("#sea-level").textContent = `${now.sea_mm > 0 ? "+" : ""}${metres(Math.round(now.sea_mm))}`;
}

/** @param {object} [command] @returns {Promise<void>} */
async function exchange(command) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal: timeout.signal };
  const answer = key
    ? await fetch("/control", { ...request, body: JSON.stringify({ key, command }) }).catch(() => {})
    : undefined;
  const now = answer?.ok ? await answer.json().catch(() => {}) : undefined;
  const isRefused = answer?.status === 403;
  if (isRefused) key = "";
  if (now) {
    saveItem("remote", key);
    show(now);
  }
  const problem = isRefused ? tr("That key does not work.") : key && !now ? tr("Open the sandbox on the table.") : "";
  find("#problem").textContent = problem;
  find("#problem").hidden = !problem;
  find("#login").hidden = Boolean(key);
  find("main").hidden = !key || !state;
  find("main").setAttribute("aria-disabled", `${!now}`);
}

/** @param {object} [command] @returns {void} */
function send(command) {
  waiting += 1;
  queue = queue.then(() => exchange(command)).finally(() => (waiting -= 1));
}

for (const name of SWITCHES) find(`#${name}`).onclick = () => send({ [name]: !state?.[name] });
find("#drain").onclick = () => send({ drain: null });
find("#keep").onclick = () => send({ keep: null });
find("#usual-sea").onclick = () => send({ sea_mm: 0 });
sea.oninput = () => {
  isSliding = true;
  if (waiting < 2) send({ sea_mm: sea.valueAsNumber });
};
sea.onchange = () => {
  send({ sea_mm: sea.valueAsNumber });
  queue = queue.then(() => void (isSliding = false));
};
find("#login").onsubmit = (event) => {
  event.preventDefault();
  key = password.value.trim();
  send();
};
// Scanning a newer code changes only the end of the address.
window.onhashchange = () => location.reload();
setInterval(() => key && !waiting && send(), POLL_MS);
send();
