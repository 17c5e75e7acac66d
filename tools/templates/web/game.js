// Draws the game. A pixel of the picture is a millimetre of the table, and the warp puts it there on the sand.

import { Warp } from "./js/projector.js";
import { Client } from "./js/tabletide.js";
import { GOLD_RADIUS, Game, MARBLE_RADIUS } from "./rules.js";

/** @import { HeightMap, Point } from "./js/tabletide.js" */

const LOW = [20, 70, 150];
const HIGH = [200, 230, 180];

const game = new Game();
const { state } = new Client(undefined, { onMessage: (message) => game.receive(message) });
const warp = new Warp(document.getElementsByTagName("canvas")[0]);
const [picture, land] = [0, 1].map(
  () => /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d")),
);
let lastMs = 0;

/** @param {HeightMap} sand @returns {void} */
function drawLand({ columns, rows, cells, sizeMm }) {
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < cells.length; cell++) {
    const share = Math.min(Math.max(cells[cell] / 2000 + 0.5, 0), 1);
    for (let part = 0; part < 3; part++) image.data[4 * cell + part] = LOW[part] + (HIGH[part] - LOW[part]) * share;
    image.data[4 * cell + 3] = 255;
  }
  Object.assign(land.canvas, { width: columns, height: rows });
  land.putImageData(image, 0, 0);
  picture.drawImage(land.canvas, 0, 0, ...sizeMm);
}

/** @param {Point} centre @param {number} radius @param {string} colour @returns {void} */
function drawDisc(centre, radius, colour) {
  picture.fillStyle = colour;
  picture.beginPath();
  picture.arc(...centre, radius, 0, 2 * Math.PI);
  picture.fill();
}

/** @param {number} nowMs @returns {void} */
function frame(nowMs) {
  requestAnimationFrame(frame);
  // After a pause, the game goes on from where it was.
  game.step(state, Math.min((nowMs - lastMs) / 1000, 0.05));
  lastMs = nowMs;
  if (!state.heights) return;
  [picture.canvas.width, picture.canvas.height] = state.heights.sizeMm;
  drawLand(state.heights);
  picture.strokeStyle = picture.fillStyle = "white";
  picture.font = "bold 32px sans-serif";
  picture.fillText(`Gold: ${game.score}`, 30, 52);
  for (const shape of state.shapes) picture.stroke(new Path2D(`M${shape.outline.join(" ")}Z`));
  drawDisc(game.gold, GOLD_RADIUS, "gold");
  for (const marble of game.marbles) drawDisc(marble.position, MARBLE_RADIUS, "crimson");
  warp.draw(state, picture.canvas);
}
requestAnimationFrame(frame);
