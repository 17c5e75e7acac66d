"""A screen that can be looked at, with a daemon and the launcher on it."""

import os
import queue
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from program import PROGRAM

ROOT = Path(__file__).parents[3]
WIDTH, HEIGHT = 1000, 750
TIMEOUT_S = 90


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Process:
    def __init__(self, command, **options):
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
        self.lines = queue.Queue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def line_with(self, *words):
        deadline = time.monotonic() + TIMEOUT_S
        while True:
            line = self.lines.get(timeout=max(deadline - time.monotonic(), 0))
            print(line, end="")
            if all(word in line for word in words):
                return line.strip()


class Table:
    def __init__(self, folder):
        self.folder = folder
        self.games = folder / "games"
        self.games.mkdir()
        self.processes = []
        self.environment = os.environ | {
            "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
            "XDG_DATA_HOME": str(folder / "data"),
            "PYTHONPATH": str(ROOT / "protocol/clients/python"),
        }
        size = f"{WIDTH}x{HEIGHT}x24"
        screen = self.start("Xvfb", "-displayfd", "1", "-noreset", "-nocursor", "-screen", "0", size, "-fbdir", folder)
        self.environment["DISPLAY"] = ":" + wait_until(lambda: (line := screen.line_with()).isdigit() and line)

    def start(self, *command):
        self.processes.append(Process(command, env=self.environment, stdin=subprocess.PIPE))
        return self.processes[-1]

    def run(self, *command, **options):
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=900, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def serve(self, *words):
        self.url = self.start(PROGRAM, *words, "--listen", "127.0.0.1:0").line_with("ws://").split()[-1]

    def play(self, *words):
        return self.start(PROGRAM, "play", *words, "--events", "--games", self.games, "--connect", self.url)

    def act(self, words):
        self.run("xdotool", *words.split())

    def picture(self):
        """The screen as rows of red, green and blue. Its pixels are the end of an XWD file."""
        pixels = np.fromfile(self.folder / "Xvfb_screen0", np.uint8)[-4 * WIDTH * HEIGHT :]
        return pixels.reshape(HEIGHT, WIDTH, 4)[..., 2::-1].astype(int)

    def mask(self, colour):
        return np.abs(self.picture() - colour).max(axis=2) < 24


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path)
    yield table
    for each in reversed(table.processes):
        each.process.terminate()
        each.process.wait()
