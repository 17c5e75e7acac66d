"""Says where moving shapes and touches will be when a picture is shown. Points are complex numbers here."""

from dataclasses import dataclass
from itertools import pairwise

from ._messages import Point, Ring, Shape, Touch
from ._state import State

# The daemon smooths velocities, so they are about this old.
_VELOCITY_LAG_S = 0.02
# The time constant with which accelerations are smoothed.
_ACCELERATION_LAG_S = 0.02
# No hand accelerates faster. A larger jump in a velocity comes from shapes that have merged.
_MAX_ACCELERATION_MM_S2 = 15_000
# Below the first speed nothing is moved, so that a resting hand does not tremble. The second gets the whole prediction.
_SLOW_MM_S, _FAST_MM_S = 100, 200
# A shape that has been still for this long rests, even if its velocity jumps because a finger was missed.
_RESTING_S = 0.3
# The time between two reports counts as lying within these bounds.
_MIN_INTERVAL_S, _MAX_INTERVAL_S = 0.016, 0.1
# A tracker falls silent when a finger stops. So a thing that has missed this many reports has stopped.
_MISSED_REPORTS = 2.5


@dataclass
class _Motion:
    """What is known from the last report of one shape or touch."""

    position: complex
    velocity: complex
    acceleration: complex = 0
    age_s: float = 0
    interval_s: float = _MAX_INTERVAL_S

    def predict(self, ahead_s: float) -> tuple[complex, float]:
        """How far it will have moved, and the seconds for which its motion counts."""
        share = min((abs(self.velocity) - _SLOW_MM_S) / (_FAST_MM_S - _SLOW_MM_S), 1)
        if ahead_s <= 0 or share <= 0 or self.age_s >= _MISSED_REPORTS * self.interval_s:
            return 0, 0
        seconds = ahead_s + self.age_s
        return (self.velocity + self.acceleration * (_VELOCITY_LAG_S + seconds / 2)) * seconds * share, seconds * share


def _follow(old: _Motion | None, position: Point, velocity: Point, elapsed_s: float) -> _Motion:
    new = _Motion(complex(*position), complex(*velocity))
    if not old:
        return new
    old.age_s += elapsed_s
    if (old.position, old.velocity) == (new.position, new.velocity):
        return old
    new.interval_s = min(max(old.age_s, _MIN_INTERVAL_S), _MAX_INTERVAL_S)
    change = old.acceleration * _ACCELERATION_LAG_S + new.velocity - old.velocity
    acceleration = change / (new.interval_s + _ACCELERATION_LAG_S)
    new.acceleration = acceleration / max(abs(acceleration) / _MAX_ACCELERATION_MM_S2, 1)
    return new


def _centroid(ring: Ring) -> complex:
    edges = [(a + b, (a.conjugate() * b).imag) for a, b in pairwise(complex(*point) for point in ring + ring[:1])]
    return sum(ends * cross for ends, cross in edges) / (3 * sum(cross for _, cross in edges) or 1)


def _moved_shape(shape: Shape, shift: complex, seconds: float) -> Shape:
    """The velocity is that of the hand, or else of the centre, so the shape turns around that."""
    hand = shape["hand"]
    pivot = complex(*hand["position"]) if hand else _centroid(shape["outline"])
    # Taking the angle for its tangent damps a wild spin.
    turn = complex(1, shape["spin"] * seconds)
    turn /= abs(turn)

    def moved(ring: Ring) -> Ring:
        points = (pivot + shift + (complex(*point) - pivot) * turn for point in ring)
        return [[point.real, point.imag] for point in points]

    return {
        **shape,
        "outline": moved(shape["outline"]),
        "holes": [moved(ring) for ring in shape["holes"]],
        "contacts": [moved(ring) for ring in shape["contacts"]],
        "hand": {**hand, "position": moved([hand["position"]])[0]} if hand else None,
    }


class Predictor:
    """Moves shapes and touches ahead along their paths, to make up for the delay of the camera and the projector."""

    def __init__(self, ahead_s: float = 0.08) -> None:
        self.ahead_s = ahead_s
        # Those of the table, each where it will be.
        self.shapes: list[Shape] = []
        self.touches: list[Touch] = []
        self._motions: dict[tuple[str, int], _Motion] = {}

    def update(self, state: State, elapsed_s: float) -> None:
        """Call this in every frame of the game, with the time since the last call."""
        earlier, self._motions = self._motions, {}

        def predict(key: tuple[str, int], position: Point, velocity: Point) -> tuple[complex, float]:
            self._motions[key] = _follow(earlier.get(key), position, velocity, elapsed_s)
            return self._motions[key].predict(self.ahead_s)

        self.shapes, self.touches = [], []
        for shape in state.shapes:
            shift, seconds = predict(("shape", shape["id"]), shape["outline"][0], shape["velocity"])
            self.shapes.append(
                _moved_shape(shape, shift, seconds) if seconds and shape["still_s"] < _RESTING_S else shape
            )
        for touch in state.touches:
            point = (
                complex(*touch["position"]) + predict(("touch", touch["id"]), touch["position"], touch["velocity"])[0]
            )
            self.touches.append({**touch, "position": [point.real, point.imag]})
