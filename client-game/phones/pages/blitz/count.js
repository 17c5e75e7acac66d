// Head count.

import { make, options } from "../parts.js";

/** @type {Mini<{ cells: number[], options: number[] }>} */
export const show = (puzzle, answer) => {
  const cells = Array.from({ length: 36 }, (_, cell) => make(puzzle.cells.includes(cell) ? "i.dot" : "i"));
  return [make("div.dots", ...cells), options(puzzle.options, answer)];
};
