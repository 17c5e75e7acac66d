"""Records Orbit's music and effects while bots play. It needs Xvfb, and `tabletide` on the PATH."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from voices import Sound, resampled

GAME_RATE = 48_000
PLAY_S = 30


def record() -> Sound:
    with tempfile.TemporaryDirectory() as folder:
        config, sound = Path(folder, "alsa.conf"), Path(folder, "sound.raw")
        config.write_text(f'pcm.default {{ type file; file "{sound}"; slave.pcm {{ type null }} }}')
        serve = "tabletide serve simulator:glass --listen 127.0.0.1:0".split()
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as daemon:
            assert daemon.stdout
            play = f"xvfb-run -a tabletide play orbit --bots --seed 1 --size 200x150 --seconds {PLAY_S} --connect"
            environment = os.environ | {"ALSA_CONFIG_PATH": str(config)}
            subprocess.call([*play.split(), daemon.stdout.readline().strip()], env=environment)
            daemon.terminate()
        return resampled(np.fromfile(sound, "<i2").reshape(-1, 2).mean(axis=1), GAME_RATE)
