// Quick sum.

import { make, options } from "../parts.js";

/** @type {Mini<{ terms: number[], options: number[] }>} */
export const show = (puzzle, answer) => [make("h1", puzzle.terms.join(" + ")), options(puzzle.options, answer)];
