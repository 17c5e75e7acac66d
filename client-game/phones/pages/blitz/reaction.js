// Green light.

import { buzzer, later } from "../parts.js";

/** @type {Mini<{ wait_ms: number }>} */
export const show = ({ wait_ms }, answer) => {
  const light = buzzer("light", () => answer(0), "Wait…");
  later(() => {
    light.classList.add("green");
    light.textContent = "Now!";
  }, wait_ms);
  return [light];
};
