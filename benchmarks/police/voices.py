"""Speech from four synthesisers, and noise to go with it. All sound is at 16 kHz, and from -1 to 1."""

import json
import os
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download  # type: ignore[import-not-found]
from numpy.typing import NDArray

# ONNX Runtime would report its use to Microsoft, from the moment that it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from onnxruntime import InferenceSession, SessionOptions  # type: ignore[import-not-found]
from piper import PiperVoice  # type: ignore[import-not-found]
from piper.phonemize_espeak import EspeakPhonemizer  # type: ignore[import-not-found]

Sound = NDArray[np.float64]
Voice = Callable[[str], Sound]

RATE = 16_000
LEVEL = 0.05
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
ROOT = Path(__file__).parents[2]
KOKORO_VOICES = ROOT / "target/police/package/voices"


def resampled(sound: Sound, rate: int) -> Sound:
    """The sound at our rate and level."""
    count = len(sound) * RATE // rate
    result = np.fft.irfft(np.fft.rfft(sound)[: count // 2 + 1], count)
    return np.asarray(result * LEVEL / result.std(), np.float64)


def piper(name: str) -> Voice:
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + ending) for ending in ("", ".json"))
    speaker = PiperVoice.load(model, config)

    def say(text: str) -> Sound:
        sound = np.concatenate([chunk.audio_float_array for chunk in speaker.synthesize(text)])
        return resampled(sound, speaker.config.sample_rate)

    return say


@cache
def kokoro_model() -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(hf_hub_download(KOKORO, "onnx/model.onnx"), options)


def kokoro(name: str) -> Voice:
    """A voice whose name begins with b is British. Its file has a style for each length of text."""
    ids = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_bytes())["model"]["vocab"]
    styles = np.fromfile(KOKORO_VOICES / f"{name}.bin", np.float32).reshape(-1, 1, 256)
    phonemizer = EspeakPhonemizer()

    def say(text: str) -> Sound:
        sentences = phonemizer.phonemize("en-gb-x-rp" if name[0] == "b" else "en-us", text)
        tokens = [ids[sign] for sign in " ".join(map("".join, sentences)) if sign in ids]
        given = {"input_ids": [[0, *tokens, 0]], "style": styles[len(tokens)], "speed": np.ones(1, np.float32)}
        sound = kokoro_model().run(None, given)[0].ravel()
        # It adds much silence, which would count as harmless talk and make the speech louder.
        loud = np.flatnonzero(np.abs(sound) > 0.01)
        return resampled(sound[max(loud[0] - 1200, 0) : loud[-1] + 2400], 24_000)

    return say


def flite(name: str) -> Voice:
    def say(text: str) -> Sound:
        wave = subprocess.check_output(["flite", "-voice", name, "-t", text, "-o", "/dev/stdout"])
        return resampled(np.frombuffer(wave[44:], "<i2").astype(np.float64), RATE)

    return say


def festival(name: str) -> Voice:
    def say(text: str) -> Sound:
        command = ["text2wave", "-eval", f"(voice_{name}_diphone)", "-F", str(RATE), "-otype", "raw"]
        samples = subprocess.check_output(command, input=text.encode())
        return resampled(np.frombuffer(samples, "<i2").astype(np.float64), RATE)

    return say


def voice(name: str) -> Voice:
    """`name` is a synthesiser and one of its voices, such as flite:awb."""
    synthesiser, speaker = name.split(":")
    return {"piper": piper, "kokoro": kokoro, "flite": flite, "festival": festival}[synthesiser](speaker)


def with_noise(sound: Sound, below_db: float) -> Sound:
    """Adds pink noise that is `below_db` quieter than the speech."""
    white = np.fft.rfft(np.random.default_rng(1).normal(size=len(sound)))
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    pink = np.fft.irfft(white / np.sqrt(np.maximum(hertz, 100)), len(sound))
    return np.asarray(sound + pink * LEVEL / pink.std() * 10 ** (-below_db / 20), np.float64)


def raw(sound: Sound) -> bytes:
    return (sound.clip(-1, 1) * 32767).astype("<i2").tobytes()
