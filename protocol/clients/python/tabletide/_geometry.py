"""Distances to shapes, and their convex parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ._messages import Point, Polygon, Ring

# Box2D takes no polygon with more corners.
_MAX_CORNERS = 8

_Corner = tuple[float, float]
# Its upper end comes first.
_Edge = tuple[_Corner, _Corner]


def _edges(rings: Sequence[Ring]) -> list[_Edge]:
    pairs = (((a[0], a[1]), (b[0], b[1])) for ring in rings for a, b in pairwise([*ring, *ring[:1]]))
    return [(a, b) if a[1] <= b[1] else (b, a) for a, b in pairs]


def _crossing(edge: _Edge, y: float) -> _Corner:
    (x0, y0), (x1, y1) = edge
    return (x1 if y == y1 else x0 + (x1 - x0) * (y - y0) / (y1 - y0)), y


def nearest_edge(rings: Sequence[Ring], point: Point) -> tuple[_Corner, float]:
    """The nearest point on the rings' edges, and its distance. That is negative inside, and infinite without rings."""
    x, y = point[0], point[1]
    nearest, distance, is_inside = (x, y), math.inf, False
    for edge in _edges(rings):
        (x0, y0), (x1, y1) = edge
        share = min(max(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / (math.dist(*edge) ** 2 or 1), 0), 1)
        on_edge = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
        distance, nearest = min((distance, nearest), (math.dist(on_edge, (x, y)), on_edge))
        is_inside ^= y0 <= y < y1 and x < _crossing(edge, y)[0]
    return nearest, -distance if is_inside else distance


def distance_to(shape: Polygon, point: Point) -> float:
    """How far a point is from a shape's edge, in millimetres. It is negative inside the shape."""
    return nearest_edge([shape["outline"], *shape["holes"]], point)[1]


@dataclass
class _Part:
    """A convex polygon that grows downward, between the last edges on its left and on its right."""

    sides: tuple[list[_Corner], list[_Corner]]
    edges: tuple[_Edge, _Edge]

    def takes(self, edges: tuple[_Edge, _Edge], top: float) -> bool:
        left, right = (side[-1] for side in self.sides)
        if left == right or (left, right) != tuple(_crossing(edge, top) for edge in edges):
            return False
        old, new = ([(b[0] - a[0]) / (b[1] - a[1]) for a, b in pair] for pair in (self.edges, edges))
        corners = sum(map(len, self.sides)) + (edges[0] != self.edges[0]) + (edges[1] != self.edges[1])
        return new[0] >= old[0] and new[1] <= old[1] and corners <= _MAX_CORNERS

    def grow(self, edges: tuple[_Edge, _Edge], bottom: float) -> None:
        for side, old, new in zip(self.sides, self.edges, edges, strict=True):
            if old == new and len(side) > 1:
                side.pop()
            side.append(_crossing(new, bottom))
        self.edges = edges


def convex_parts(rings: Sequence[Ring]) -> list[Ring]:
    """Cuts rings, such as a shape's `contacts`, into convex polygons of 3 to 8 corners, for a physics engine."""
    edges = _edges(rings)
    parts: list[_Part] = []
    growing: list[_Part] = []
    # Between the heights of two corners, the inside is a row of trapezoids. Each joins the part above it if it can.
    for top, bottom in pairwise(sorted({point[1] for ring in rings for point in ring})):
        crossed = [edge for edge in edges if edge[0][1] <= top < edge[1][1]]
        crossed.sort(key=lambda edge: _crossing(edge, (top + bottom) / 2))
        above, growing = growing, []
        for pair in zip(crossed[::2], crossed[1::2], strict=True):
            part = next((part for part in above if part.takes(pair, top)), None)
            if not part:
                part = _Part(([_crossing(pair[0], top)], [_crossing(pair[1], top)]), pair)
                parts.append(part)
            part.grow(pair, bottom)
            growing.append(part)
    polygons = (dict.fromkeys([*part.sides[1], *reversed(part.sides[0])]) for part in parts)
    return [[list(corner) for corner in corners] for corners in polygons if len(corners) >= 3]
