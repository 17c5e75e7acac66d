// Draws the land along the section's line, with its water and a scale of heights.

const MARGIN = { left: 0.08, right: 0.04, top: 0.14, bottom: 0.1 };

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @returns {void} */
export function drawSection(canvas, { section, lowest_mm, highest_mm, sea_mm, metres_per_mm }) {
  const context = canvas.getContext("2d");
  if (!section || !context) return;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  Object.assign(canvas, { width, height });
  const [low, high] = [
    50 * Math.floor(lowest_mm / 50),
    50 * Math.ceil(Math.max(highest_mm, sea_mm, lowest_mm + 1) / 50),
  ];
  /** @param {number} share @returns {number} */
  const x = (share) => width * (MARGIN.left + share * (1 - MARGIN.left - MARGIN.right));
  /** @param {number} mm @returns {number} */
  const y = (mm) => height * (MARGIN.top + ((high - mm) / (high - low)) * (1 - MARGIN.top - MARGIN.bottom));
  /** @param {number[]} heights @param {string | CanvasGradient} colour @returns {void} */
  const fillBelow = (heights, colour) => {
    context.beginPath();
    context.moveTo(x(0), y(low));
    heights.forEach((mm, index) => context.lineTo(x(index / (heights.length - 1)), y(mm)));
    context.lineTo(x(1), y(low));
    context.fillStyle = colour;
    context.fill();
  };

  const soil = context.createLinearGradient(0, y(high), 0, y(low));
  soil.addColorStop(0, "#f2e0a8");
  soil.addColorStop(1, "#8a6238");
  fillBelow(
    section.samples.map(([ground, water]) => Math.max(ground + water, sea_mm)),
    "#2f8fe0",
  );
  fillBelow(
    section.samples.map(([ground]) => ground),
    soil,
  );

  context.font = `600 ${0.075 * height}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (let mm = low; mm <= high; mm += 50) {
    context.fillStyle = "#ffffff30";
    context.fillRect(x(0), y(mm), x(1) - x(0), devicePixelRatio);
    context.fillStyle = "#b4c4d8";
    context.fillText(`${Math.round(mm * metres_per_mm)} m`, x(-0.008), y(mm));
  }
  context.textAlign = "center";
  context.fillStyle = "white";
  ["A", "B"].forEach((letter, end) => context.fillText(letter, x(end), 0.06 * height));
}
