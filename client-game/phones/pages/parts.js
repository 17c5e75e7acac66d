// The elements that the pages are built from. Strings go in as text, and never as markup.

import { tr } from "./words.js";

export const NAMES = ["Ruby", "Azure", "Jade", "Amber", "Plum", "Teal", "Rose", "Slate"].map((name) => tr(name));
const DOUBLE_TAP_MS = 500;

let lastTap = { face: "", x: 0, y: 0, at: -Infinity };

/** @param {string} selector @returns {HTMLElement} */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @param {string} kind A tag with classes, such as "div.card.red"
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  element.append(...children);
  return element;
}

/**
 * The second half of a double tap must not press a button that has taken the place of the first.
 * @param {HTMLElement} element
 * @param {() => void} act
 * @returns {(event: MouseEvent) => void}
 */
function unlessJustAppeared(element, act) {
  const face = `${element.className} ${element.textContent}`;
  return ({ clientX, clientY, timeStamp }) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const isOnLastTap = left < lastTap.x && lastTap.x < right && top < lastTap.y && lastTap.y < bottom;
    if (isOnLastTap && face !== lastTap.face && timeStamp - lastTap.at < DOUBLE_TAP_MS) return;
    lastTap = { face, x: clientX, y: clientY, at: timeStamp };
    act();
  };
}

/**
 * @param {string} kind
 * @param {(() => void) | null} act Null disables it
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function button(kind, act, ...children) {
  const element = make(`button.${kind}`, ...children);
  element.toggleAttribute("disabled", !act);
  element.onclick = act && unlessJustAppeared(element, act);
  return element;
}

/**
 * A button that acts as soon as the finger comes down, for games in which time counts.
 * @param {string} kind
 * @param {() => void} act
 * @param {string} [label]
 * @returns {HTMLElement}
 */
export function buzzer(kind, act, label = "") {
  const element = make(`button.buzzer.${kind}`, label);
  element.onpointerdown = unlessJustAppeared(element, act);
  return element;
}

/**
 * @param {(string | number)[]} labels
 * @param {(choice: number) => void} answer
 * @returns {HTMLElement}
 */
export function options(labels, answer) {
  return make("div.options", ...labels.map((label, index) => buzzer("option", () => answer(index), `${label}`)));
}

/**
 * @param {string} heading
 * @param {string} [more]
 * @returns {HTMLElement}
 */
export function banner(heading, more = "") {
  return make("div.banner", make("h1", heading), make("p", more));
}

/**
 * @param {(number | null | undefined)[]} scores By seat
 * @param {1 | -1} order 1 puts the lowest first
 * @param {Seat} seat
 * @returns {HTMLElement}
 */
export function ranking(scores, order, seat) {
  const rows = scores.flatMap((score, index) => (typeof score === "number" ? [{ score, index }] : []));
  rows.sort((a, b) => order * (a.score - b.score));
  return make(
    "ol.ranking",
    ...rows.map((row) => make(`li.seat-${row.index}`, make("span", seat.name(row.index)), make("b", `${row.score}`))),
  );
}

/**
 * @param {number[]} winners
 * @param {number} own
 * @param {Seat} seat
 * @returns {HTMLElement}
 */
export function outcome(winners, own, seat) {
  const others = winners.length > 1 ? tr("A shared win") : tr("{} wins", seat.name(winners[0]));
  return banner(winners.includes(own) ? tr("You win!") : others, tr("The game is over"));
}

export const table = { isPaused: false };

/**
 * Like setTimeout, but time stands still while the table is paused.
 * @param {() => void} act
 * @param {number} ms
 * @returns {void}
 */
export function later(act, ms) {
  const since = performance.now();
  if (ms <= 0) return act();
  setTimeout(() => later(act, table.isPaused ? ms : ms - (performance.now() - since)), Math.min(ms, 50));
}
