"""What a microphone hears of a loudspeaker in a room."""

import numpy as np
from voices import LEVEL, RATE, Sound

# The time in which the reverberation falls by 60 dB. It is as loud as the direct sound.
REVERBERATION_S = 0.6
DELAY_S = 0.12
# The loudspeaker's clock runs faster than the microphone's by this share.
DRIFT = 50e-6
# The loudspeaker clips softly at this level.
CLIPPING = 12 * LEVEL


def echo(played: Sound) -> Sound:
    """It has the level of speech."""
    times_s = np.arange(int(REVERBERATION_S * RATE)) / RATE
    response = np.random.default_rng(2).normal(size=len(times_s)) * 1e-3 ** (times_s / REVERBERATION_S)
    response[0] = np.linalg.norm(response)
    response = np.pad(response, (int(DELAY_S * RATE), 0))
    length = 1 << (len(played) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(np.tanh(played / CLIPPING), length) * np.fft.rfft(response, length))
    heard = np.interp(np.arange(len(played)) * (1 + DRIFT), np.arange(length), heard)
    return np.asarray(heard * LEVEL / heard.std(), np.float64)
