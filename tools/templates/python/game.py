"""Draws the game. A pixel of the picture is a millimetre of the table, and the warp puts it there on the sand."""

import numpy as np
import pygame
import tabletide
from rules import GOLD_RADIUS, MARBLE_RADIUS, Game


def draw(game: Game, state: tabletide.State, sand: tabletide.HeightMap) -> pygame.Surface:
    picture = pygame.Surface(sand.size_mm)
    # pygame wants columns first.
    share = np.clip(sand.mm.T / 200 + 0.5, 0, 1)[..., None]
    land = pygame.surfarray.make_surface((1 - share) * (20, 70, 150) + share * (200, 230, 180))
    picture.blit(pygame.transform.scale(land, picture.get_size()), (0, 0))
    for shape in state.shapes:
        pygame.draw.polygon(picture, "white", shape["outline"], 2)
    pygame.draw.circle(picture, "gold", game.gold, GOLD_RADIUS)
    for marble in game.marbles:
        pygame.draw.circle(picture, "crimson", marble.position, MARBLE_RADIUS)
    picture.blit(font.render(f"Gold: {game.score}", True, "white"), (30, 24))
    return picture


pygame.font.init()
font = pygame.font.Font(None, 44)
window = pygame.display.set_mode(tabletide.window_size(), pygame.RESIZABLE)
clock = pygame.time.Clock()
game = Game()
warp = tabletide.Warp()
with tabletide.Client() as client:
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        # After a pause, the game goes on from where it was.
        seconds = min(clock.tick(60) / 1000, 0.05)
        game.step(client.state, client.poll(), seconds)
        if sand := client.state.heights:
            warp.blit(client.state, draw(game, client.state, sand), window)
        pygame.display.flip()
