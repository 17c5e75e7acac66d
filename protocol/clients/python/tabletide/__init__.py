"""A client for a Tabletide table.

Positions are in millimetres from the table's top left corner, with y down and heights up.
"""

from ._client import DEFAULT_URL, Client, Event
from ._geometry import convex_parts, distance_to, nearest_edge
from ._gestures import Gesture, Gestures
from ._launcher import window_size
from ._messages import Hand, Point, Polygon, Ring, Shape, Source, Table, Touch
from ._predictor import Predictor
from ._projector import Projector, SandMesh, sand_mesh
from ._state import HeightMap, State
from ._warp import Warp

__all__ = [
    "DEFAULT_URL",
    "Client",
    "Event",
    "Gesture",
    "Gestures",
    "Hand",
    "HeightMap",
    "Point",
    "Polygon",
    "Predictor",
    "Projector",
    "Ring",
    "SandMesh",
    "Shape",
    "Source",
    "State",
    "Table",
    "Touch",
    "Warp",
    "convex_parts",
    "distance_to",
    "nearest_edge",
    "sand_mesh",
    "window_size",
]
