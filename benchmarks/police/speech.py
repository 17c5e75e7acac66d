"""What the test's speakers say. Synthetic speech is kept in target/police, because it is slow to make."""

import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from voices import RATE, ROOT, Sound, resampled, voice

HERE = Path(__file__).parent
BANNED = (ROOT / "client-game/police/src/words.txt").read_text().splitlines()
# These two are only other spellings.
WORDS = [word for word in BANNED if word not in ("dammit", "arsehole")]
KOKORO = """af_alloy af_aoede af_bella af_heart af_jessica af_kore af_nicole af_nova af_river af_sarah af_sky am_adam
    am_echo am_eric am_fenrir am_liam am_michael am_onyx am_puck am_santa bf_alice bf_emma bf_isabella bf_lily
    bm_daniel bm_fable bm_george bm_lewis""".split()
# The recogniser's thresholds are chosen on these voices alone.
TUNING = {
    "piper-tuning": [f"piper:en_US-{name}-medium" for name in ("ljspeech", "john", "kristin")]
    + ["piper:en_GB-cori-high"],
    "kokoro-tuning": [f"kokoro:{name}" for name in KOKORO[::2]],
    "festival-tuning": ["festival:kal", "festival:ked"],
}
HELD_OUT = {
    "piper": [f"piper:en_US-{name}-medium" for name in ("norman", "bryce")],
    "kokoro-american": [f"kokoro:{name}" for name in KOKORO[1::2] if name[0] == "a"],
    "kokoro-british": [f"kokoro:{name}" for name in KOKORO[1::2] if name[0] == "b"],
    "flite": [f"flite:{name}" for name in ("awb", "rms", "slt")],
}
# The telephone prompts of Asterisk, which Allison Smith speaks.
REAL_PROMPTS = Path("/usr/share/asterisk/sounds/en_US_f_Allison")


class Sentence(NamedTuple):
    kind: str
    text: str
    sound: Sound


def lines(name: str) -> list[str]:
    return (HERE / f"{name}.txt").read_text().splitlines()


def script() -> list[tuple[str, str]]:
    """Each sentence with its kind. The harmless talk comes first, so that no alarm in it is a late one."""
    frames = lines("frames")
    rude = [frames[(index + turn) % len(frames)].format(word) for turn in range(4) for index, word in enumerate(WORDS)]
    return [(kind, text) for kind in ("talk", "look-alikes") for text in lines(kind)] + [("rude", it) for it in rude]


def spoken(group: str, name: str, texts: list[tuple[str, str]]) -> list[Sentence]:
    """Each text goes to one of the group's voices, at random."""
    path = ROOT / f"target/police/{name}.npz"
    if not path.exists():
        speakers = np.random.default_rng(1).choice((TUNING | HELD_OUT)[group], len(texts))
        load = cache(voice)
        np.savez(path, *(load(str(speaker))(text) for speaker, (_, text) in zip(speakers, texts, strict=True)))
    return [Sentence(*line, sound) for line, sound in zip(texts, np.load(path).values(), strict=True)]


def synthetic(group: str) -> list[Sentence]:
    held_out_talk = [("talk", text) for text in lines("held-out-talk") if group in HELD_OUT]
    return spoken(group, f"{group}-talk", held_out_talk) + spoken(group, group, script())


def real() -> list[Sentence]:
    sentences = []
    for path in sorted(REAL_PROMPTS.glob("*.g722")):
        samples = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "s16le", "-"])
        sentences.append(Sentence("talk", path.stem, resampled(np.frombuffer(samples, "<i2") / 32768, RATE)))
    return sentences
