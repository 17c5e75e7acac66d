"""Takes the game's own sound out of what the microphone has heard.

A canceller for telephone calls also turns down the speech while the loudspeaker plays, which here it always does. So
this one only subtracts. It fits the echo afresh each time, and so has no state that a gap in either sound could spoil.
"""

import numpy as np
from model import RATE, Floats
from numpy.typing import NDArray

Spectra = NDArray[np.complex64]

FRAME = 1024
STEP = FRAME // 2
TAPER = np.sqrt(np.hanning(FRAME + 1)[:-1]).astype(np.float32)
# The echo is fitted to so many samples.
HISTORY = 250 * STEP
# Each frame of the echo is a mix of so many frames of the game's sound.
TAPS = 8
# The game has little sound above 4 kHz.
BINS = FRAME // 4
# The echo may come this much later than the game's sound, as from a television, or seem to come this much earlier.
MAX_DELAY = RATE // 2
# The shares by which the loudspeaker's clock may run faster than the microphone's.
DRIFTS = np.linspace(-200e-6, 200e-6, 201)
# The drift is judged by the phase in so many parts of the history.
PARTS = 10
# No frame is trusted as if less than this share of the mean were left over in it.
LEAST_REST = 0.1
# This keeps the fit steady at a frequency that has had only one note.
RIDGE = 1e-3


def spectra(sound: Floats) -> Spectra:
    """A row for each frequency."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, STEP), FRAME)[::STEP]
    return np.ascontiguousarray(np.fft.rfft(frames * TAPER)[:, :BINS].T, np.complex64)


def sound_of(rows: Spectra) -> Floats:
    frames = np.fft.irfft(rows.T, FRAME) * TAPER
    return np.asarray(frames[:-1, STEP:] + frames[1:, :STEP], np.float32).ravel()


def delay(heard: Floats, played: Floats) -> int:
    """In samples. Every frequency counts alike, or a held note would fit at any delay."""
    cross = (np.fft.rfft(heard) * np.fft.rfft(played).conj())[: len(heard) // 8]
    fits = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9), len(heard)))
    return int(np.roll(fits, MAX_DELAY)[: 2 * MAX_DELAY].argmax()) - MAX_DELAY


def turns(drift: float, frames: NDArray[np.int64]) -> Spectra:
    """How far a drift has turned the phase of each frequency at these frames."""
    angles = (np.outer(np.arange(BINS), frames) * (2 * np.pi * drift * STEP / FRAME)).astype(np.float32)
    return np.asarray(np.cos(angles) + 1j * np.sin(angles), np.complex64)


UNDOING = np.stack([turns(-drift, np.arange(PARTS) * (HISTORY // STEP // PARTS)) for drift in DRIFTS], axis=1)


def drift(heard: Spectra, played: Spectra) -> float:
    """The one that, undone, keeps the echo's phase the steadiest."""
    cross = heard * played.conj()
    phases = (cross / (np.abs(cross) + 1e-9)).reshape(BINS, PARTS, -1).sum(axis=2, keepdims=True)
    return float(DRIFTS[(np.abs(UNDOING @ phases) ** 2).sum(axis=0).argmax()])


def without_echo(heard: Floats, played: Floats) -> Floats:
    """Both have the length `HISTORY`, and end at about the same time."""
    if not played.any():
        return heard
    start = MAX_DELAY - delay(heard, played)
    # The first tap lies a frame before the loudest part of the echo.
    source = spectra(np.pad(played, (MAX_DELAY, MAX_DELAY + STEP))[start : start + HISTORY + STEP])
    target = spectra(heard)[..., None]
    source *= turns(drift(target[:, :-1, 0], source[:, :-2]), np.arange(source.shape[1]))
    taps = np.lib.stride_tricks.sliding_window_view(np.pad(source, ((0, 0), (TAPS - 2, 0))), TAPS, axis=1).copy()
    echo = np.zeros_like(target)
    for _ in range(2):
        # A frame counts the less, the more of it is left over, because that is where people speak.
        rest = np.abs(target - echo) ** 2
        weighted = (taps.conj() / (rest + LEAST_REST * rest.mean(axis=1, keepdims=True) + 1e-9)).swapaxes(1, 2)
        normal = weighted @ taps
        normal += (RIDGE * normal[:, :1, :1].real + 1e-6) * np.eye(TAPS, dtype=np.float32)
        echo = taps @ np.linalg.solve(normal, weighted @ target)
    return heard - sound_of(echo[..., 0])
