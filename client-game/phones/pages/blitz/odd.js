// Odd one out.

import { options } from "../parts.js";

/** @type {Mini<{ letters: string[] }>} */
export const show = ({ letters }, answer) => [options(letters, answer)];
