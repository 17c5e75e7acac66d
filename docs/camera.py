"""Feeds the daemon from any depth camera: source = "exec:python3 camera.py"."""

import struct
import sys
import time

WIDTH, HEIGHT = 320, 240
FX, FY, CX, CY = 300.0, 300.0, 159.5, 119.5
DISTORTION = (0.0, 0.0, 0.0, 0.0, 0.0)
UNIT_MM = 1.0


def send(tag: bytes, payload: bytes) -> None:
    sys.stdout.buffer.write(tag + struct.pack("<I", len(payload)) + payload)
    sys.stdout.buffer.flush()


def next_frame() -> bytes:
    """A flat table a metre away. With NumPy, return your camera's `depth.astype("<u2").tobytes()`."""
    time.sleep(1 / 30)
    return struct.pack("<H", 1000) * (WIDTH * HEIGHT)


send(b"TIDE", struct.pack("<I", 1))
while True:
    send(b"DPTH", struct.pack("<2I10f", WIDTH, HEIGHT, FX, FY, CX, CY, *DISTORTION, UNIT_MM) + next_frame())
