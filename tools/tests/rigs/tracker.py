"""A TUIO 1.1 tracker's packets."""

import socket
import struct


def osc(*values):
    def padded(text):
        return text.encode() + b"\0" * (4 - len(text.encode()) % 4)

    kinds = "".join({str: "s", int: "i", float: "f"}[type(value)] for value in values)
    data = (
        padded(value) if kind == "s" else struct.pack(f">{kind}", value)
        for kind, value in zip(kinds, values, strict=False)
    )
    message = padded("/tuio/2Dcur") + padded("," + kinds) + b"".join(data)
    return struct.pack(">i", len(message)) + message


def bundle(*messages):
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(messages)


def free_address():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()
