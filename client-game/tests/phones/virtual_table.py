"""A table for tests: a virtual display, a daemon, a game's window and TUIO fingers.

Positions are in millimetres from the table's centre.
"""

import cmath
import json
import math
import os
import socket
import subprocess
import threading
import time

import zxingcpp
from PIL import ImageGrab
from program import PROGRAM
from tracker import bundle, free_address, osc

SIZE = (1000, 750)
# Only a failing test waits this long.
TIMEOUT_S = float(os.environ.get("TEST_TIMEOUT_S", "120"))


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def turned(place, degrees, origin=(0, 0)):
    point = complex(*origin) + complex(*place) * cmath.rect(1, math.radians(degrees))
    return point.real, point.imag


class Table:
    def __init__(self, folder, sensors=""):
        self.folder = folder
        self.processes = []
        self.finger_ids = []
        self.frames = 0
        self.last_line = ""
        self.display = ":" + self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1000x750x24")
        self.tuio = free_address()
        (folder / "table.toml").write_text(
            f"table.size_mm = {list(SIZE)}\ntouch.sources = ['udp://127.0.0.1:{self.tuio[1]}']\n"
            f"touch.timeout_s.finger = inf\n{sensors}"
        )
        self.stream = self.start(PROGRAM, "serve", "--config", "table.toml", "--listen", "127.0.0.1:0")
        self.socket = socket.socket(type=socket.SOCK_DGRAM)

    def start(self, *command, **options):
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True, **options))
        return self.processes[-1].stdout.readline().strip()

    def play(self, game, settings="", pace_s=0, listen="127.0.0.1:0"):
        self.game = game
        common = f"saves = '.'\nphones.listen = '{listen}'\n"
        common += "sandbox.landscapes = '.'\n" if game == "sandbox" else f"tuning.{game}.pace_s = {pace_s}\n"
        (self.folder / "games.toml").write_text(common + settings)
        arguments = f"play {game} --events --seed 1 --settings games.toml --connect {self.stream}"
        self.start(PROGRAM, *arguments.split(), env={**os.environ, "DISPLAY": self.display})
        threading.Thread(target=self.follow, args=[self.processes[-1].stdout], daemon=True).start()
        self.await_output("frames/s")

    def kill_game(self):
        game = self.processes.pop()
        game.kill()
        game.wait()

    def follow(self, lines):
        for line in lines:
            self.last_line = line

    def await_output(self, text):
        eventually(lambda: text in self.last_line)

    def hold(self, *places):
        """Sends a TUIO frame in which the fingers are at these positions."""
        self.frames += 1
        # A finger that is still down keeps its id.
        new_ids = [10 * self.frames + index for index in range(len(self.finger_ids), len(places))]
        self.finger_ids = self.finger_ids[: len(places)] + new_ids
        sets = [
            osc("set", finger_id, x / SIZE[0] + 0.5, y / SIZE[1] + 0.5, 0.0, 0.0, 0.0)
            for finger_id, (x, y) in zip(self.finger_ids, places, strict=True)
        ]
        messages = [osc("alive", *self.finger_ids), *sets, osc("fseq", self.frames)]
        self.socket.sendto(bundle(*messages), self.tuio)
        time.sleep(0.03)

    def tap(self, place):
        self.hold(place)
        self.hold()

    def press(self, key):
        subprocess.run(["xdotool", "key", key], env={**os.environ, "DISPLAY": self.display}, check=True)

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display)

    def codes(self):
        """Each QR code's text, centre and angle, as ZXing reads them off the screen."""
        codes = []
        for code in zxingcpp.read_barcodes(self.picture()):
            first = code.position.top_left
            opposite = code.position.bottom_right
            centre = ((first.x + opposite.x - SIZE[0]) / 2, (first.y + opposite.y - SIZE[1]) / 2)
            codes.append((code.text, centre, code.orientation % 360))
        return codes

    def code_near(self, place):
        return eventually(lambda: [code for code in self.codes() if math.dist(code[1], place) < 100])[0]

    def saved(self):
        path = self.folder / f"{self.game}.json"
        return json.loads(path.read_text()) if path.exists() else {"moves": []}

    def moves(self):
        return self.saved()["moves"]

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            process.wait()
