// True colours.

import { make, options } from "../parts.js";

/** @type {Mini<{ word: number, ink: number }>} */
export const show = ({ word, ink }, answer) => {
  const colours = ["Red", "Blue", "Yellow", "White"];
  return [make(`h1.word.colour-${ink}`, colours[word]), options(colours, answer)];
};
