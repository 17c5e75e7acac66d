"""Speech from Piper's voices, and noise to go with it. All sound is at 16 kHz, and from -1 to 1."""

from collections.abc import Callable

import numpy as np
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found]
from numpy.typing import NDArray
from piper import PiperVoice  # type: ignore[import-not-found]

Sound = NDArray[np.float64]

RATE = 16_000
LEVEL = 0.05


def resampled(sound: Sound, rate: int) -> Sound:
    """The sound at our rate and level."""
    count = len(sound) * RATE // rate
    result = np.fft.irfft(np.fft.rfft(sound)[: count // 2 + 1], count)
    return np.asarray(result * LEVEL / result.std(), np.float64)


def voice(name: str) -> Callable[[str], Sound]:
    """Returns a function that speaks a text. `name` is a Piper voice, such as en_US-john-medium."""
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + ending) for ending in ("", ".json"))
    piper = PiperVoice.load(model, config)

    def say(text: str) -> Sound:
        sound = np.concatenate([chunk.audio_float_array for chunk in piper.synthesize(text)])
        return resampled(sound, piper.config.sample_rate)

    return say


def with_noise(sound: Sound, below_db: float) -> Sound:
    """Adds pink noise that is `below_db` quieter than the speech."""
    white = np.fft.rfft(np.random.default_rng(1).normal(size=len(sound)))
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 100)), len(sound))
    return np.asarray(sound + pink * LEVEL / pink.std() * 10 ** (-below_db / 20), np.float64)


def raw(sound: Sound) -> bytes:
    return (sound.clip(-1, 1) * 32767).astype("<i2").tobytes()
