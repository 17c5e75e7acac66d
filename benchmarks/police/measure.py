"""How often the profanity police catch a rude word, and how often harmless talk sets them off.

The peer is pocketsphinx as it comes, with its words searched for the same list. The recogniser must be in
target/whisper, and speech is kept in target/police. The arguments may name some of the voices.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import game_sound
import numpy as np
from voices import RATE, Sound, raw, voice, with_noise

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
VOICES = [f"en_US-{name}-medium" for name in ("ljspeech", "john", "kristin", "norman", "bryce")] + ["en_GB-cori-high"]
GAP_S = 0.8
NOISE_BELOW_DB = 20
GAME_BELOW_DB = 10
# A word that is caught later than this after its sentence counts as missed.
LATEST_S = 1.5
KINDS = ("rude", "talk", "look-alikes")


def lines(path: Path) -> list[str]:
    return path.read_text().splitlines()


WORDS = lines(ROOT / "client-game/police/src/words.txt")


def script() -> list[tuple[str, str]]:
    """Each sentence with its kind, shuffled. Every rude word is put into two of the sentences in frames.txt."""
    frames = lines(HERE / "frames.txt")
    rude = [frames[(index + turn) % len(frames)].format(word) for index, word in enumerate(WORDS) for turn in (0, 2)]
    sentences = [("rude", text) for text in rude]
    sentences += [(kind, text) for kind in KINDS[1:] for text in lines(HERE / f"{kind}.txt")]
    return [sentences[index] for index in np.random.default_rng(1).permutation(len(sentences))]


def clips(name: str) -> list[Sound]:
    cache = ROOT / f"target/police/{name}.npz"
    if not cache.exists():
        cache.parent.mkdir(parents=True, exist_ok=True)
        say = voice(name)
        np.savez(cache, *(say(text) for _, text in script()))
    return list(np.load(cache).values())


def run(command: list[str], sound: bytes) -> tuple[str, float]:
    """What a command prints for the sound, and the processor time that it takes."""
    with tempfile.TemporaryFile() as file:
        file.write(sound)
        file.seek(0)
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        process = subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, text=True, env=environment)
        assert process.stdout
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    return output, usage.ru_utime + usage.ru_stime


def ours(sound: bytes) -> tuple[list[float], float]:
    """Each time includes the mean work on one window."""
    paths = ["target/whisper/bin/python", "client-game/police/whisper/listen.py", "target/whisper/model"]
    output, work_s = run([str(ROOT / path) for path in paths] + WORDS, sound)
    window_s = 0.75 * work_s / (len(sound) / 2 / RATE)
    return [int(count) / RATE + window_s for count in output.split()], work_s


def peer(sound: bytes) -> tuple[list[float], float]:
    """Each time is the word's own end, although pocketsphinx answers only at the next pause."""
    output, work_s = run("pocketsphinx_continuous -infile /dev/stdin -time yes -logfn /dev/null".split(), sound)
    heard = re.findall(r"^([a-z']+)\S* \S+ ([\d.]+) [\d.]+$", output, re.M)
    endings = (
        [" ".join(word for word, _ in heard[index - back : index + 1]) for back in range(4)]
        for index in range(len(heard))
    )
    times = [float(end) for (_, end), phrases in zip(heard, endings, strict=False) if set(phrases) & set(WORDS)]
    return times, work_s


def measure(name: str, listener: Callable[[bytes], tuple[list[float], float]], game: Sound) -> str:
    # The harmless talk comes first, so that no alarm in it is a late one for a sentence of another kind.
    order = ("talk", "look-alikes", "rude")
    sentences, spoken = zip(
        *sorted(zip(script(), clips(name), strict=True), key=lambda it: order.index(it[0][0])), strict=True
    )
    gaps = [np.zeros(int((LATEST_S if kind == "rude" else GAP_S) * RATE)) for kind, _ in sentences]
    sound = np.concatenate([part for pair in zip(spoken, gaps, strict=True) for part in pair] + [np.zeros(RATE)])
    sound += np.resize(game, len(sound)) * 10 ** (-GAME_BELOW_DB / 20)
    times, work_s = listener(raw(with_noise(sound, NOISE_BELOW_DB)))

    totals = {kind: np.zeros(3) for kind in KINDS}
    delays_s = []
    start_s = 0.0
    for (kind, text), clip, gap in zip(sentences, spoken, gaps, strict=True):
        end_s = start_s + (len(clip) + len(gap)) / RATE
        own = [time - start_s for time in times if start_s < time <= end_s]
        totals[kind] += [bool(own), 1, len(clip) / RATE]
        # Only where the word ends the sentence is its time known.
        if own and kind == "rude" and text[:-1].endswith(tuple(WORDS)):
            delays_s.append(own[0] - np.flatnonzero(np.abs(clip) > 0.02)[-1] / RATE)
        start_s = end_s
    (caught, rude, _), (alarms, _, talk_s), (fooled, alikes, _) = totals.values()
    return (
        f"{listener.__name__} {name:22} caught {caught:.0f} of {rude:.0f}; "
        f"talk: {alarms:.0f} in {talk_s / 60:.1f} min; "
        f"look-alikes: {fooled:.0f} of {alikes:.0f}; delay {np.median(delays_s):.1f} s, at most {max(delays_s):.1f} s; "
        f"{work_s / start_s:.0%} of a core"
    )


if __name__ == "__main__":
    names = sys.argv[1:] or VOICES
    game = game_sound.record()
    for listener in (ours, peer):
        with ThreadPoolExecutor(2) as pool:
            for line in pool.map(measure, names, [listener] * len(names), [game] * len(names)):
                print(line, flush=True)
