"""A tap drops a marble, which rolls downhill and bounces off hands. Lead it to the gold. Lengths are in millimetres."""

import tabletide
from pygame import Vector2

GOLD_RADIUS = 24
MARBLE_RADIUS = 12
MAX_MARBLES = 50
GRAVITY = 2500
DRAG = 0.8
BOUNCE = 0.7


class Marble:
    def __init__(self, position: tabletide.Point) -> None:
        self.position = Vector2(position)
        self.velocity = Vector2()

    def roll(self, state: tabletide.State, sand: tabletide.HeightMap, seconds: float) -> None:
        self.velocity -= (Vector2(sand.slope_at(list(self.position))) * GRAVITY + self.velocity * DRAG) * seconds
        self.position += self.velocity * seconds
        for shape in state.shapes:
            edge, distance = tabletide.nearest_edge(shape["contacts"], list(self.position))
            if distance and distance < MARBLE_RADIUS:
                self.bounce_to(edge + (self.position - edge) * MARBLE_RADIUS / distance)
        self.bounce_to(Vector2([min(max(self.position[axis], 0), sand.size_mm[axis]) for axis in (0, 1)]))

    def bounce_to(self, position: Vector2) -> None:
        if push := position - self.position:
            self.velocity -= push * min(self.velocity.dot(push), 0) / push.length_squared() * (1 + BOUNCE)
        self.position = position


class Game:
    def __init__(self) -> None:
        self.gestures = tabletide.Gestures()
        self.marbles: list[Marble] = []
        self.gold = Vector2()
        self.score = 0

    def step(self, state: tabletide.State, events: list[tabletide.Event], seconds: float) -> None:
        self.marbles += [Marble(gesture.position) for gesture in self.gestures.read(events) if gesture.kind == "tap"]
        if not (sand := state.heights):
            return
        self.gold = Vector2(0.7 * sand.size_mm[0], 0.5 * sand.size_mm[1])
        for marble in self.marbles:
            marble.roll(state, sand, seconds)
        rolling = [marble for marble in self.marbles if marble.position.distance_to(self.gold) > GOLD_RADIUS]
        self.score += len(self.marbles) - len(rolling)
        self.marbles = rolling[-MAX_MARBLES:]
