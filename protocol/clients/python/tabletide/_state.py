"""The current state of the table, built up from the messages so far."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._messages import Point, Polygon, Shape, Source, Table, Tile, Touch


class HeightMap:
    """The heights of the sand. `mm` is indexed by row and then column, and holds the height at each cell's centre."""

    def __init__(self, size_mm: list[float], grid: list[int]) -> None:
        self.size_mm = size_mm
        self.mm: NDArray[np.float32] = np.zeros(grid[::-1], np.float32)

    def height_at(self, point: Point) -> float:
        """The height in millimetres, interpolated between cells. Outside the table it is that of the nearest edge."""
        left, across = _between(point[0] / self.size_mm[0], self.mm.shape[1])
        top, down = _between(point[1] / self.size_mm[1], self.mm.shape[0])
        cells = self.mm[top : top + 2, left : left + 2]
        line = cells[0] * (1 - down) + cells[-1] * down
        return float(line[0] * (1 - across) + line[-1] * across)

    def heights_at(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
        """Like `height_at`, for whole arrays of coordinates."""
        rows, columns = self.mm.shape
        across, left = np.modf(np.clip(x / self.size_mm[0] * columns - 0.5, 0, columns - 1))
        down, top = np.modf(np.clip(y / self.size_mm[1] * rows - 0.5, 0, rows - 1))
        first = (top * columns + left).astype(np.intp)
        right = across > 0
        cells = self.mm.ravel()
        upper, lower = (
            cells[at] * (1 - across) + cells[at + right] * across for at in (first, first + columns * (down > 0))
        )
        return np.asarray(upper * (1 - down) + lower * down)

    def slope_at(self, point: Point) -> tuple[float, float]:
        """How much the sand rises for each millimetre along x, and along y."""
        x = point[0]
        y = point[1]
        dx = self.size_mm[0] / self.mm.shape[1]
        dy = self.size_mm[1] / self.mm.shape[0]
        return (
            (self.height_at((x + dx, y)) - self.height_at((x - dx, y))) / (2 * dx),
            (self.height_at((x, y + dy)) - self.height_at((x, y - dy))) / (2 * dy),
        )

    def _copy_tile(self, tile: Tile) -> None:
        area = self.mm[tile["row"] : tile["row"] + tile["rows"], tile["column"] : tile["column"] + tile["columns"]]
        if area.shape == (tile["rows"], tile["columns"]) and area.size == len(tile["cells"]):
            area[:] = np.array(tile["cells"], np.float32).reshape(area.shape) / 10


def _between(share: float, cells: int) -> tuple[int, float]:
    place = min(max(share * cells - 0.5, 0), cells - 1)
    return int(place), place - int(place)


def all_ended(sources: list[Source]) -> bool:
    return bool(sources) and all(source["state"] == "ended" for source in sources)


class State:
    """The table as it is now. `heights` is None until they have arrived, and is kept while the daemon is away."""

    def __init__(self) -> None:
        self.table: Table | None = None
        self.sources: list[Source] = []
        # Whether a replay has played its recording to the end. It stays so after the replay has closed the stream.
        self.has_ended = False
        self.heights: HeightMap | None = None
        self.contours: list[Polygon] = []
        self._shapes: dict[str, list[Shape]] = {}
        self._kinds: dict[str, dict[int, Literal["arm", "object"]]] = {}
        # Each sensor's last message, and the last event of each of its touches that is down.
        self._touches: dict[str, tuple[dict[str, Any], dict[int, Touch]]] = {}

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that all the sensors see."""
        return [shape for shapes in self._shapes.values() for shape in shapes]

    @property
    def touches(self) -> list[Touch]:
        """The last event of each touch that is down."""
        return [touch for _, down in self._touches.values() for touch in down.values()]

    def kind_of(self, shape_id: int) -> Literal["arm", "object"] | None:
        """What a shape is. It is None unless the URL asked for `kinds`, and for the shapes of a TUIO tracker."""
        return next((kinds[shape_id] for kinds in self._kinds.values() if shape_id in kinds), None)

    def apply(self, kind: str, body: dict[str, Any]) -> None:
        """Updates the state with a whole message."""
        match kind:
            case "hello" | "table":
                self._set_table(body.get("table", body))
            case "status":
                self.sources = body["sources"]
                self.has_ended = all_ended(body["sources"])
            case "heights" if self.table and self.table["grid"]:
                self.heights = self.heights or HeightMap(self.table["size_mm"], self.table["grid"])
                for tile in body["tiles"]:
                    self.heights._copy_tile(tile)
            case "shapes":
                self._shapes[body["sensor"]] = body["shapes"]
            case "kinds":
                self._kinds[body["sensor"]] = {shape["id"]: shape["kind"] for shape in body["kinds"]}
            case "touches":
                down = self._touches[body["sensor"]][1] if body["sensor"] in self._touches else {}
                self._touches[body["sensor"]] = body, down
                for touch in body["events"]:
                    if touch["phase"] in ("down", "move"):
                        down[touch["id"]] = touch
                    else:
                        down.pop(touch["id"], None)
            case "contours":
                self.contours = body["polygons"]

    def _set_table(self, table: Table) -> None:
        if not self.table or (self.table["size_mm"], self.table["grid"]) != (table["size_mm"], table["grid"]):
            self.heights = None
            self.contours = []
        self.table = table

    def _forget_daemon(self) -> list[dict[str, Any]]:
        """Drops what is no longer true once the daemon has gone, and returns messages that cancel the touches."""
        cancels = [
            {**last, "events": [{**touch, "phase": "cancel", "held": False} for touch in down.values()]}
            for last, down in self._touches.values()
            if down
        ]
        self.sources = []
        self._shapes = {}
        self._kinds = {}
        self._touches = {}
        return cancels
