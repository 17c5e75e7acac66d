// True colours.

import { make, options } from "../parts.js";
import { tr } from "../words.js";

/** @type {Mini<{ word: number, ink: number }>} */
export const show = ({ word, ink }, answer) => {
  const colours = [tr("Red"), tr("Blue"), tr("Yellow"), tr("White")];
  return [make(`h1.word.colour-${ink}`, colours[word]), options(colours, answer)];
};
