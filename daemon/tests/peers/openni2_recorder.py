"""Has OpenNI 2 record six frames of the first camera's depth and colour into the file that is named.

The sample was made with the camera in tools/tests/rigs/openni2_driver.cpp.
"""

import sys
from ctypes import CDLL, byref, c_void_p

DEPTH = 3
COLOUR = 2

library = CDLL("libOpenNI2.so.0")


def call(name, *arguments):
    assert getattr(library, name)(*arguments) == 0, name


def made_by(name, *arguments):
    handle = c_void_p()
    call(name, *arguments, byref(handle))
    return handle


call("oniInitialize", 2002)
device = made_by("oniDeviceOpen", None)
recorder = made_by("oniCreateRecorder", sys.argv[1].encode())
streams = [made_by("oniDeviceCreateStream", device, sensor) for sensor in (COLOUR, DEPTH)]
for stream in streams:
    call("oniRecorderAttachStream", recorder, stream, 1)
call("oniRecorderStart", recorder)
for stream in streams:
    call("oniStreamStart", stream)
for _ in range(6):
    library.oniFrameRelease(made_by("oniStreamReadFrame", streams[1]))
call("oniRecorderDestroy", byref(recorder))
library.oniShutdown()
