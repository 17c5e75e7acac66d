"""Tells taps from drags."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ._client import Event
from ._messages import Point, Touch

# A finger that taps on sand slides by up to this much.
_SLOP_MM = 15


class Gesture(NamedTuple):
    """What a finger has done. A drag's `phase` is "move", or at its end "up" or "cancel"."""

    kind: Literal["tap", "drag"]
    id: int
    phase: str
    start: Point
    position: Point


class Gestures:
    """Turns touches into taps and drags. Tagged objects, and touches from before the client connected, give none."""

    def __init__(self) -> None:
        self._starts: dict[int, Point] = {}
        self._dragging: set[int] = set()

    def read(self, events: Iterable[Event]) -> list[Gesture]:
        """The gestures in what `Client.poll` has returned."""
        touches = (touch for kind, body in events if kind == "touches" for touch in body["events"])
        return [gesture for touch in touches if (gesture := self.update(touch))]

    def update(self, touch: Touch) -> Gesture | None:
        """Takes each touch event in turn."""
        finger, phase, position = touch["id"], touch["phase"], touch["position"]
        if phase == "down" and not touch["held"] and touch["kind"] != "object":
            self._starts[finger] = position
        if (start := self._starts.get(finger)) is None:
            return None
        if is_drag := finger in self._dragging or math.dist(start, position) > _SLOP_MM:
            self._dragging.add(finger)
        if phase in ("up", "cancel"):
            del self._starts[finger]
            self._dragging.discard(finger)
        if is_drag:
            return Gesture("drag", finger, phase, start, position)
        return Gesture("tap", finger, phase, start, start) if phase == "up" else None
