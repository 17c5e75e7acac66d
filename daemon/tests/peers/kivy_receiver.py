"""Listens on a port with Kivy's own TUIO provider, and prints each event that it would hand to an app."""

import os
import sys
import time

os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_NO_CONSOLELOG="1")


def show(phase, touch):
    # Kivy's y goes up.
    print(phase, type(touch).__name__, f"{touch.sx:.2f} {1 - touch.sy:.2f}", getattr(touch, "fid", "-"), flush=True)


def main():
    from kivy.input.providers.tuio import TuioMotionEventProvider

    provider = TuioMotionEventProvider("table", f"127.0.0.1:{sys.argv[1]}")
    provider.start()
    print("listening", flush=True)
    while True:
        provider.update(show)
        time.sleep(0.01)


main()
