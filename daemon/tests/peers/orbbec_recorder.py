"""Has the Orbbec SDK record a Femto Bolt's depth and colour into the file that is named.

The SDK has no software camera, so it records while it plays a bag that is put together here.
"""

import struct
import sys
import tempfile
import time
from ctypes import CDLL, byref, c_char_p, c_void_p
from pathlib import Path

import numpy as np
from rosbags.rosbag1 import Writer

WIDTH = 64
HEIGHT = 48
FRAMES = 8
COLOUR = 2
DEPTH = 3
# By default the SDK writes logs, and broadcasts to the network to look for cameras.
SETTINGS = """<Config><Log><FileLogLevel>5</FileLogLevel></Log>
<Device><EnumerateNetDevice>false</EnumerateNetDevice></Device></Config>"""
IMAGE = ("sensor_msgs/msg/Image", "060021388200f6f0f447d0fcd9c64743")
PROFILE = ("custom_msg/msg/OBStreamProfileInfo", "0123456789abcdef0123456789abcdef")
PROPERTY = ("custom_msg/msg/OBProperty", "0123456789abcdef0123456789abcdef")
DISPARITY = ("custom_msg/msg/OBDisparityParam", "abcdef0123456789abcdef0123456789")
DEVICE = ("custom_msg/msg/OBDeviceInfo", "afef5328bb4abebd1a309e1ea8b26b3a")


def sized(*parts):
    return b"".join(struct.pack("<I", len(part)) + part for part in parts)


def messages():
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    names = sized(b"Femto Bolt", b"Orbbec Femto Bolt", b"") + struct.pack("<2H", 0x2BC5, 0x066B)
    rest = sized(b"1-1", b"CL8K1", b"1.1.2", b"", b"", b"USB3.2") + bytes(3) + sized(b"", b"")
    yield "deviceInfo", DEVICE, 1, names + rest
    # Property 0 is the version of the format.
    yield "property", PROPERTY, 1, struct.pack("<2IdI", 0, 8, 2.0, 8)
    yield "disparityParam", DISPARITY, 1, bytes(51)
    for kind, pixel_format, cx in [(DEPTH, 8, 31.5), (COLOUR, 22, 29.5)]:
        # At a metre, the colour camera's centre and its place each move a point two pixels to the left.
        pose = struct.pack("<12f", *np.eye(3).flat, -33, 0, 0)
        lens = struct.pack("<3H12fB", WIDTH, HEIGHT, 30, 60, 61, cx, 23.5, *[0] * 8, 0)
        yield f"streamProfileType_{kind}", PROFILE, 1, bytes([kind, pixel_format]) + pose + lens
    for number in range(1, FRAMES + 1):
        depth = np.where(x < 3, 0, 1000 + x + y // 2 + number % 2).astype("<u2")
        colour = np.dstack([3 * x + y] * 3).astype("u1")
        for kind, encoding, pixels in [(COLOUR, b"rgb8", colour), (DEPTH, b"mono16", depth)]:
            image = struct.pack("<2I", HEIGHT, WIDTH) + sized(encoding) + struct.pack("<BI", 0, pixels[0].nbytes)
            times = struct.pack("<f4Q2IB", 0, number, *[number * 33333] * 3, 0, 0, 16)
            yield f"sensor_{kind}/frameType_{kind}", IMAGE, number, image + sized(pixels.tobytes()) + times


def write_by_hand(path):
    with Writer(path) as bag:
        connections = {}
        for topic, (kind, md5), number, body in messages():
            if topic not in connections:
                connections[topic] = bag.add_connection(f"/cam/{topic}", kind, msgdef=" ", md5sum=md5)
            time_ns = number * 33_333_000
            bag.write(connections[topic], time_ns, struct.pack("<4I", 0, 0, time_ns, 0) + body)


def record(folder, path):
    library = CDLL("libOrbbecSDK.so.2")
    library.ob_error_get_message.restype = c_char_p

    def call(name, *arguments):
        error = c_void_p()
        function = getattr(library, name)
        function.restype = c_void_p
        result = function(*arguments, byref(error))
        assert not error, library.ob_error_get_message(error)
        return c_void_p(result)

    (folder / "settings.xml").write_text(SETTINGS)
    call("ob_create_context_with_config", bytes(folder / "settings.xml"))
    device = call("ob_create_playback_device", bytes(folder / "source.bag"))
    pipeline = call("ob_create_pipeline_with_device", device)
    config = call("ob_create_config")
    for kind in (COLOUR, DEPTH):
        call("ob_config_enable_stream", config, kind)
    recorder = call("ob_create_record_device", device, path.encode(), True)
    call("ob_pipeline_start_with_config", pipeline, config)
    time.sleep(1)
    call("ob_delete_record_device", recorder)
    call("ob_pipeline_stop", pipeline)


with tempfile.TemporaryDirectory() as folder:
    write_by_hand(Path(folder) / "source.bag")
    record(Path(folder), sys.argv[1])
