// Distances to shapes, and their convex parts.

/** @import { Point, Polygon } from "./tabletide.js" */

/**
 * @typedef {Point[]} Edge Its upper end comes first.
 * @typedef {{ sides: Point[][], edges: Edge[] }} Part A convex polygon that grows downward, between two edges.
 */

/** Box2D takes no polygon with more corners. */
const MAX_CORNERS = 8;

/** @param {Point[][]} rings @returns {Edge[]} */
function edgesOf(rings) {
  return rings.flatMap((ring) =>
    ring.map((from, at) => [from, ring[(at + 1) % ring.length]].sort((a, b) => a[1] - b[1])),
  );
}

/** @param {Edge} edge @returns {number} */
const slope = ([[x0, y0], [x1, y1]]) => (x1 - x0) / (y1 - y0);

/** @param {Edge} edge @param {number} y @returns {number} */
const xAt = (edge, y) => (y === edge[1][1] ? edge[1][0] : edge[0][0] + slope(edge) * (y - edge[0][1]));

/**
 * The nearest point on the rings' edges, and its distance. That is negative inside, and infinite without rings.
 * @param {Point[][]} rings
 * @param {Point} point
 * @returns {{ point: Point, distance: number }}
 */
export function nearestEdge(rings, [x, y]) {
  /** @type {{ point: Point, distance: number }} */
  let nearest = { point: [x, y], distance: Infinity };
  let sign = 1;
  for (const edge of edgesOf(rings)) {
    const [[x0, y0], [x1, y1]] = edge;
    const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    /** @type {Point} */
    const point = [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
    const distance = Math.hypot(point[0] - x, point[1] - y);
    if (distance < nearest.distance) nearest = { point, distance };
    if (y0 <= y && y < y1 && x < xAt(edge, y)) sign = -sign;
  }
  return { ...nearest, distance: sign * nearest.distance };
}

/**
 * How far a point is from a shape's edge, in millimetres. It is negative inside the shape.
 * @param {Polygon} shape
 * @param {Point} point
 * @returns {number}
 */
export function distanceTo(shape, point) {
  return nearestEdge([shape.outline, ...shape.holes], point).distance;
}

/** @param {Part} part @param {Edge[]} pair @param {number} top @returns {boolean} */
function takes({ sides, edges }, pair, top) {
  const [left, right] = sides.map((side) => side[side.length - 1][0]);
  const corners = sides.flat().length + pair.filter((edge, side) => edge !== edges[side]).length;
  const isConvex = slope(pair[0]) >= slope(edges[0]) && slope(pair[1]) <= slope(edges[1]);
  return (
    left < right && left === xAt(pair[0], top) && right === xAt(pair[1], top) && isConvex && corners <= MAX_CORNERS
  );
}

/**
 * Cuts rings, such as a shape's `contacts`, into convex polygons of 3 to 8 corners, for a physics engine.
 * @param {Point[][]} rings
 * @returns {Point[][]}
 */
export function convexParts(rings) {
  const edges = edgesOf(rings);
  const levels = [...new Set(rings.flat().map(([, y]) => y))].sort((a, b) => a - b);
  /** @type {Set<Part>} */
  const parts = new Set();
  /** @type {Part[]} */
  let above = [];
  // Between the heights of two corners, the inside is a row of trapezoids. Each joins the part above it if it can.
  for (const [index, bottom] of levels.slice(1).entries()) {
    const top = levels[index];
    const crossed = edges.filter(([from, to]) => from[1] <= top && top < to[1]);
    crossed.sort((a, b) => xAt(a, (top + bottom) / 2) - xAt(b, (top + bottom) / 2));
    const pairs = crossed.flatMap((edge, at) => (at % 2 ? [[crossed[at - 1], edge]] : []));
    const growing = pairs.map((pair) => {
      /** @type {Part} */
      const fresh = { sides: pair.map((edge) => [[xAt(edge, top), top]]), edges: [] };
      return above.find((part) => takes(part, pair, top)) ?? fresh;
    });
    for (const [at, part] of growing.entries()) {
      for (const [side, edge] of pairs[at].entries()) {
        if (edge === part.edges[side]) part.sides[side].pop();
        part.sides[side].push([xAt(edge, bottom), bottom]);
      }
      part.edges = pairs[at];
      parts.add(part);
    }
    above = growing;
  }
  const polygons = [...parts].map(({ sides: [left, right] }) => [...right, ...left.reverse()]);
  const distinct = polygons.map((ring) => ring.filter((point, at) => `${point}` !== `${ring.at(at - 1)}`));
  return distinct.filter((ring) => ring.length >= 3);
}
