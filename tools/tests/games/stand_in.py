"""Somebody's game: a green window that is too small. It obeys the file `order` in its folder."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pygame
import tabletide

helper = subprocess.Popen(["sleep", "600"])
pygame.display.set_mode((320, 200), pygame.RESIZABLE)
client = tabletide.Client()
gestures = tabletide.Gestures()
order = Path("order")
while not order.exists():
    with open("taps", "a") as taps:
        taps.writelines(f"{round(it.start[0], -2):.0f}\n" for it in gestures.read(client.poll()) if it.kind == "tap")
    keys = [event.unicode for event in pygame.event.get() if event.type == pygame.KEYDOWN]
    if client.is_connected and not Path("started").exists():
        Path("starting").write_text(json.dumps([os.getpid(), helper.pid]))
        Path("starting").rename("started")
    pygame.display.get_surface().fill((0, 200, 0))
    pygame.display.flip()
    time.sleep(0.05)
    if "q" in keys:
        sys.exit()
time.sleep(0.1)
exec(order.read_text())
