// Echo. The answer is the tapped pads in base 4.

import { buzzer, later, make } from "../parts.js";
import { tr } from "../words.js";

/** @type {Mini<{ pads: number[], each_ms: number }>} */
export const show = ({ pads, each_ms }, answer) => {
  /** @type {number[]} */
  const tapped = [];
  /** @param {number} pad @returns {void} */
  const tap = (pad) => {
    if (board.classList.contains("watching")) return;
    if (tapped.push(pad) === pads.length) answer(tapped.reduce((number, each) => 4 * number + each));
    caption.textContent = tr("{} of {}", tapped.length, pads.length);
  };
  const buttons = [0, 1, 2, 3].map((pad) => buzzer(`pad.colour-${pad}`, () => tap(pad), `${pad + 1}`));
  const caption = make("h1", tr("Watch"));
  const board = make("div.options.watching", ...buttons);
  for (const [step, pad] of pads.entries()) {
    later(() => buttons[pad].classList.add("lit"), (step + 0.3) * each_ms);
    later(() => buttons[pad].classList.remove("lit"), (step + 0.95) * each_ms);
  }
  later(() => {
    board.classList.remove("watching");
    caption.textContent = tr("Repeat");
  }, pads.length * each_ms);
  return [caption, board];
};
