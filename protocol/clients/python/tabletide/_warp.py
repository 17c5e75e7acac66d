"""Warps a finished picture of the table for the projector, without a GPU."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ._messages import Table
from ._projector import Projector
from ._state import HeightMap, State

# The sand is looked up for every so many pixels, and the rest are interpolated.
_STEP_PX = 8
# These find a height to a thousandth of the sand's range.
_BISECTIONS = 10


class _Surface(Protocol):
    def get_view(self, kind: Any, /) -> Any: ...


class Warp:
    """Makes what is drawn at a point of a picture of the whole table land on the sand at that point."""

    def __init__(self) -> None:
        self._made_for: object = None
        # For each pixel of the window: the picture's pixel that it shows, and whether it is off the table.
        self._sources: NDArray[np.intp] = np.zeros(0, np.intp)
        self._is_outside: NDArray[np.bool_] = np.zeros(0, bool)

    def blit(self, state: State, picture: _Surface, window: _Surface) -> None:
        """For two pygame surfaces of one pixel format, such as `pygame.Surface(size)` and the display's."""
        self.apply(state, np.asarray(picture.get_view("2")).T, np.asarray(window.get_view("2")).T)

    def apply(self, state: State, picture: NDArray[Any], window: NDArray[Any]) -> None:
        """Fills `window`. Both arrays are indexed by row, column and any channels."""
        if not state.table:
            return
        made_for = (state.table, state.heights and state.heights.mm.tobytes(), picture.shape, window.shape)
        if made_for != self._made_for:
            self._made_for = made_for
            self._find_sources(state.table, state.heights, picture.shape[:2], window.shape[:2])
        window[:] = picture.reshape(-1, *picture.shape[2:]).take(self._sources, axis=0, mode="clip")
        window[self._is_outside] = 0

    def _find_sources(
        self, table: Table, sand: HeightMap | None, picture: tuple[int, ...], window: tuple[int, ...]
    ) -> None:
        rows, columns = (np.arange(0, side + _STEP_PX, _STEP_PX, dtype=float) for side in window)
        points = _lit_points(Projector(table, window[::-1]), np.dstack(np.meshgrid(columns, rows)), sand)
        places = (points / table["size_mm"] * picture[::-1]).astype(np.float32)
        down, across = _weights(rows, window[0]), _weights(columns, window[1])
        x, y = (down @ np.ascontiguousarray(places[..., axis]) @ across.T for axis in (0, 1))
        self._is_outside = (x < 0) | (y < 0) | (x >= picture[1]) | (y >= picture[0])
        self._sources = y.astype(np.intp) * picture[1] + x.astype(np.intp)


def _lit_points(projector: Projector, pixels: NDArray[np.float64], sand: HeightMap | None) -> NDArray[np.float64]:
    """Where each pixel's ray meets the sand."""
    level = projector.points_of(pixels, 0)
    if not sand:
        return level
    per_mm = projector.points_of(pixels, 1) - level
    reach = float(np.ptp(sand.mm)) / 2
    height = np.full((*level.shape[:2], 1), sand.mm.min() + reach)
    for _ in range(_BISECTIONS):
        reach /= 2
        points = level + per_mm * height
        height += np.where(sand.heights_at(points[..., :1], points[..., 1:]) > height, reach, -reach)
    return np.asarray(level + per_mm * height)


def _weights(samples: NDArray[np.float64], pixels: int) -> NDArray[np.float32]:
    """The matrix that interpolates from the samples to the pixels' centres."""
    distances = np.abs(np.arange(pixels)[:, None] + 0.5 - samples) / _STEP_PX
    return np.asarray(np.maximum(1 - distances, 0), np.float32)
