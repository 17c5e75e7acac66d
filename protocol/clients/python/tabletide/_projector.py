"""What a game needs to draw in register with the sand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._messages import Point, Table
from ._state import HeightMap

# Sand bends by less than a millimetre over a cell of this size.
_CELL_MM = 12
_MAX_CELLS = 160
# Without a calibration, heights up to this stay within clip space.
_DEPTH_MM = 4000


class Projector:
    """Says where to draw in a window that fills the projector's picture. A table with no calibration is fitted into it.

    `clip_from_table` maps [x, y, height, 1] to OpenGL's clip space.
    """

    def __init__(self, table: Table, window_px: Point) -> None:
        self._window_px = np.array(window_px[:2], float)
        width, height = table["size_mm"]
        x, y = 2 * min(self._window_px / table["size_mm"]) / self._window_px
        fitted = [[x, 0, 0, -x * width / 2], [0, -y, 0, y * height / 2], [0, 0, -1 / _DEPTH_MM, 0], [0, 0, 0, 1]]
        self.clip_from_table: NDArray[np.float64] = np.array(table["clip_from_table"] or fitted, float)

    def pixel_of(self, point: Point, height_mm: float) -> tuple[float, float]:
        """The position in the window, from its top left corner, that lights a point at a height."""
        right, up, _, w = self.clip_from_table @ [point[0], point[1], height_mm, 1]
        x, y = (np.array([right, -up]) / w + 1) / 2 * self._window_px
        return float(x), float(y)

    def points_of(self, pixels: NDArray[np.float64], height_mm: float) -> NDArray[np.float64]:
        """The opposite: the points at a height that positions in the window light. The last axis holds x and y."""
        clip = (2 * pixels / self._window_px - 1) * [1, -1]
        x, y, height, rest = self.clip_from_table[[0, 1, 3]].T
        inverse = np.linalg.inv(np.column_stack([x, y, height * height_mm + rest]))
        points = clip @ inverse[:, :2].T + inverse[:, 2]
        return np.asarray(points[..., :2] / points[..., 2:])


class SandMesh(NamedTuple):
    """The sand as triangles. A vertex is x, y and the height. Its uv is its share of the table's width and length."""

    vertices: NDArray[np.float32]
    uvs: NDArray[np.float32]
    triangles: NDArray[np.uint32]


def sand_mesh(table: Table, sand: HeightMap | None) -> SandMesh:
    """The mesh to draw a picture on, through a `Projector`'s matrix and with a depth test. Without sand it is flat."""
    columns, rows = np.clip(np.ceil(np.array(table["size_mm"]) / _CELL_MM), 1, _MAX_CELLS).astype(int)
    uvs = np.dstack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))).reshape(-1, 2)
    x, y = (uvs * table["size_mm"]).T
    vertices = np.column_stack([x, y, sand.heights_at(x, y) if sand else np.zeros_like(x)])
    firsts = np.arange(len(uvs)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = (firsts + [0, 1, columns + 2, 0, columns + 2, columns + 1]).reshape(-1, 3)
    return SandMesh(vertices.astype(np.float32), uvs.astype(np.float32), triangles.astype(np.uint32))
