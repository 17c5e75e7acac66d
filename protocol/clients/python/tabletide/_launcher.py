"""What a game hears from the launcher that has started it, and tells it."""

import contextlib
import os
import socket
import time

HEARTBEAT_S = 1.0


def window_size(default: tuple[int, int] = (1000, 750)) -> tuple[int, int]:
    """The size in pixels that the launcher will give the game's window, or the default if none has started the game."""
    width, _, height = os.environ.get("TABLETIDE_SIZE", "").partition("x")
    return (int(width), int(height)) if width.isdecimal() and height.isdecimal() else default


class Heartbeat:
    """Tells the launcher that the game has not hung."""

    def __init__(self) -> None:
        host, _, port = os.environ.get("TABLETIDE_LAUNCHER", "").rpartition(":")
        self._due = 0.0
        self._socket = socket.socket(type=socket.SOCK_DGRAM) if port.isdecimal() else None
        if self._socket:
            self._socket.setblocking(False)
            self._socket.connect((host, int(port)))

    def beat(self) -> bool:
        """Returns whether the launcher has frozen the game since the last call."""
        with contextlib.suppress(OSError):
            if self._socket and time.monotonic() >= self._due:
                self._due = time.monotonic() + HEARTBEAT_S
                self._socket.send(b"alive")
            return bool(self._socket and self._socket.recv(8))
        return False
