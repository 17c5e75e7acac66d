// The player's name, which the table gets as it is typed.

import { send } from "./connection.js";
import { NAMES } from "./parts.js";
import { loadItem, saveItem } from "./storage.js";
import { tr } from "./words.js";

/** The table disconnects a phone that sends too many messages, as a held key would make it do. */
const THROTTLE_MS = 250;

const field = /** @type {HTMLInputElement} */ (document.querySelector("#name"));
/** Null until a name has been typed on this phone. */
let typed = loadItem("name");
let timer = 0;

/** @param {number} seat @returns {void} */
export function sendName(seat) {
  field.placeholder = tr("{}: your name?", NAMES[seat]);
  if (typed === null) return;
  field.value = typed;
  send({ name: typed });
}

/** A seat may have kept a name from before. @param {string} name @returns {void} */
export function showName(name) {
  if (typed === null) field.value = name;
}

/** @returns {void} */
function publish() {
  timer = 0;
  saveItem("name", typed ?? "");
  send({ name: typed });
}

field.oninput = () => {
  typed = field.value;
  timer ||= setTimeout(publish, THROTTLE_MS);
};
field.addEventListener("keydown", (event) => event.key === "Enter" && field.blur());
