"""Plays the rules on a recording, with no window."""

import subprocess
import unittest

import tabletide
from rules import Game


class OnARecording(unittest.TestCase):
    def test_a_tap_on_the_slope_of_the_hollow_finds_the_gold(self) -> None:
        game = Game()
        command = ["tabletide", "replay", "scene.mcap", "--lockstep", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as replay:
            assert replay.stdout and (url := replay.stdout.readline().strip())
            with tabletide.Client(url) as client:
                while not client.state.has_ended:
                    game.step(client.state, client.wait(), 0)
        for _ in range(180):
            game.step(client.state, [], 1 / 60)
        self.assertEqual(game.score, 1)
