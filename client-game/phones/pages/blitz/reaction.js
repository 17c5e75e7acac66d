// Green light.

import { buzzer, later } from "../parts.js";
import { tr } from "../words.js";

/** @type {Mini<{ wait_ms: number }>} */
export const show = ({ wait_ms }, answer) => {
  const light = buzzer("light", () => answer(0), tr("Wait…"));
  later(() => {
    light.classList.add("green");
    light.textContent = tr("Now!");
  }, wait_ms);
  return [light];
};
