"""The client, which reads a daemon's stream on a thread of its own."""

import contextlib
import json
import os
import queue
import threading
import time
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from ._launcher import HEARTBEAT_S, Heartbeat
from ._state import State, all_ended

DEFAULT_URL = "ws://127.0.0.1:7878/v1/stream"

_RETRY_S = 0.25
_TIMEOUT_S = 3
# When this many events are queued, the daemon skips frames. A slow program would otherwise get old ones.
_MAX_QUEUED_EVENTS = 256
# For each kind of message that can come in parts, the field that is split.
_SPLIT_FIELDS = {"heights": "tiles", "shapes": "shapes", "touches": "events", "contours": "polygons"}


class Event(NamedTuple):
    """A whole message, of a kind such as "touches". An event of the kind "lost" has a `reason` in its body instead."""

    kind: str
    body: dict[str, Any]


class Client:
    """Follows a daemon's stream, keeps the current `state`, and reconnects by itself.

    The default URL and token are TABLETIDE_URL and TABLETIDE_TOKEN from the environment, which the launcher sets.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None) -> None:
        url = url or os.environ.get("TABLETIDE_URL") or DEFAULT_URL
        parts = urlsplit(url)
        if parts.scheme not in ("ws", "wss") or not parts.hostname or parts.port == 0:
            raise ValueError(f"{url!r} is not a stream's URL, such as {DEFAULT_URL}")
        query = urlencode(dict(parse_qsl(parts.query)) | {"format": "json"}, safe=",")
        self._url = parts._replace(path=parts.path.rstrip("/") or "/v1/stream", query=query).geturl()
        token = (token or os.environ.get("TABLETIDE_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token holds characters that no token has")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.state = State()
        self.is_connected = False
        self._events: queue.Queue[Event] = queue.Queue(_MAX_QUEUED_EVENTS)
        self._socket: Connection | None = None
        self._closed = threading.Event()
        self._heartbeat = Heartbeat()
        self._is_stale = False
        threading.Thread(target=self._follow, name="tabletide", daemon=True).start()

    def poll(self) -> list[Event]:
        """Applies the messages that have arrived to `state`, and returns them. It never blocks."""
        return self.wait(0)

    def wait(self, timeout_s: float | None = None) -> list[Event]:
        """Like `poll`, but waits up to `timeout_s` for the first event. With None it waits for ever."""
        deadline = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while True:
            if self._heartbeat.beat() and (socket := self._socket):
                # The touches that have piled up during a pause were meant for the pause menu.
                self._is_stale = True
                socket.close()
            left_s = max(deadline - time.monotonic(), 0)
            events = self._take(min(left_s, HEARTBEAT_S))
            if events or left_s <= HEARTBEAT_S or self._closed.is_set():
                return events

    def _take(self, timeout_s: float) -> list[Event]:
        events: list[Event] = []
        with contextlib.suppress(queue.Empty):
            while len(events) < _MAX_QUEUED_EVENTS and not self._closed.is_set():
                event = self._events.get(timeout=0 if events else timeout_s)
                if event.kind == "lost" or self._is_stale:
                    events += [Event("touches", body) for body in self.state._forget_daemon()]
                if self._is_stale:
                    self._is_stale = event.kind != "lost"
                    continue
                self.is_connected = event.kind != "lost"
                self.state.apply(*event)
                events.append(event)
        return events

    def send(self, request: dict[str, Any]) -> bool:
        """Sends a request to the daemon. Returns False if the client is not connected."""
        with contextlib.suppress(WebSocketException):
            if socket := self._socket:
                socket.send(json.dumps(request))
                return True
        return False

    def close(self) -> None:
        """Closes the connection, and stops reconnecting."""
        self._closed.set()
        self.is_connected = False
        with contextlib.suppress(queue.Full):
            self._events.put_nowait(Event("lost", {"reason": "the client is closed"}))
        if socket := self._socket:
            socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _follow(self) -> None:
        last_error = None
        has_ended = False
        while not self._closed.is_set():
            try:
                with connect(
                    self._url,
                    additional_headers=self._headers,
                    proxy=None,
                    compression=None,
                    open_timeout=_TIMEOUT_S,
                    ping_interval=1,
                    ping_timeout=_TIMEOUT_S,
                    close_timeout=_RETRY_S,
                ) as socket:
                    self._socket = socket
                    last_error = None
                    while not self._closed.is_set():
                        event = _receive(socket)
                        if event.kind == "status":
                            has_ended = all_ended(event.body["sources"])
                        self._enqueue(event)
            except (OSError, ValueError, WebSocketException) as error:
                reason = _explain(error, urlsplit(self._url).netloc, has_ended)
                if reason != last_error:
                    last_error = reason
                    self._enqueue(Event("lost", {"reason": last_error}))
            self._closed.wait(_RETRY_S)

    def _enqueue(self, event: Event) -> None:
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                return self._events.put(event, timeout=_RETRY_S)


def _explain(error: Exception, address: str, has_ended: bool) -> str:
    if isinstance(error, InvalidStatus):
        reason = bytes(error.response.body or b"").decode(errors="replace").partition("\n")[0]
        return f"cannot reach {address}: {error.response.status_code} {reason}"
    # A replay exits when it has ended, so a failure to connect is then no error.
    if has_ended:
        return "the recording has ended"
    if isinstance(error, ConnectionClosed) and error.rcvd:
        return f"the daemon closed the stream: {error.rcvd.reason}"
    return f"cannot reach {address}: {error}"


def _receive(socket: Connection) -> Event:
    earlier: list[Any] = []
    while True:
        ((kind, body),) = json.loads(socket.recv()).items()
        if kind in _SPLIT_FIELDS:
            earlier = earlier + body[_SPLIT_FIELDS[kind]]
            body[_SPLIT_FIELDS[kind]] = earlier
        if not body.get("more"):
            return Event(kind, body)
