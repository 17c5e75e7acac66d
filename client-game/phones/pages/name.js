// The player's name, which the table gets as it is typed.

import { send } from "./connection.js";
import { NAMES } from "./parts.js";
import { loadItem, saveItem } from "./storage.js";
import { tr } from "./words.js";

/** The table disconnects a phone that sends too many messages, as a held key would make it do. */
const THROTTLE_MS = 250;
const MAX_CHARACTERS = 14;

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

field.addEventListener("input", (event) => {
  // The text of an input method is longer than the characters that it becomes.
  const characters = Array.from(new Intl.Segmenter().segment(field.value), ({ segment }) => segment);
  if (characters.length > MAX_CHARACTERS && !(event instanceof InputEvent && event.isComposing))
    field.value = characters.slice(0, MAX_CHARACTERS).join("");
  typed = field.value;
  timer ||= setTimeout(publish, THROTTLE_MS);
});
field.addEventListener("keydown", (event) => event.key === "Enter" && field.blur());
