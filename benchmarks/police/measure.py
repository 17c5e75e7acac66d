"""How often the profanity police catch a rude word, and how often harmless talk sets them off.

The peer is pocketsphinx as it comes, with its words searched for the same list. The recogniser must be in
target/whisper.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import game_sound
import numpy as np
import room
from speech import BANNED, HELD_OUT, TUNING, WORDS, Sentence, real, synthetic
from voices import RATE, ROOT, Sound, raw, with_noise

GAP_S = 0.8
NOISE_BELOW_DB = 20
GAME_BELOW_DB = 10
# A word that is caught later than this after its sentence counts as missed.
LATEST_S = 1.5
# These are as in listen.py.
BLOCK, HOP_S = 800, 0.6


class Heard(NamedTuple):
    times_s: list[float]
    work_s: float


Listener = Callable[[Sound, Sound], Heard]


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


def ours(sound: Sound, played: Sound) -> Heard:
    """Each time includes the mean work on one window."""
    starts = range(0, len(sound) - BLOCK, BLOCK)
    blocks = (BLOCK.to_bytes(4, "little") + raw(sound[at : at + BLOCK]) + raw(played[at : at + BLOCK]) for at in starts)
    paths = ["target/whisper/bin/python", "client-game/police/whisper/listen.py", "target/whisper/model"]
    output, work_s = run([str(ROOT / path) for path in paths] + BANNED, b"".join(blocks))
    window_s = HOP_S * work_s / (len(sound) / RATE)
    return Heard([int(count) / RATE + window_s for count in output.split()], work_s)


def peer(sound: Sound, _: Sound) -> Heard:
    """Each time is the word's own end, although pocketsphinx answers only at the next pause."""
    output, work_s = run("pocketsphinx_continuous -infile /dev/stdin -time yes -logfn /dev/null".split(), raw(sound))
    heard = re.findall(r"^([a-z']+)\S* \S+ ([\d.]+) [\d.]+$", output, re.M)
    endings = (
        [" ".join(word for word, _ in heard[index - back : index + 1]) for back in range(4)]
        for index in range(len(heard))
    )
    times = [float(end) for (_, end), phrases in zip(heard, endings, strict=False) if set(phrases) & set(BANNED)]
    return Heard(times, work_s)


def measure(sentences: list[Sentence], listener: Listener, game: Sound) -> str:
    clips = [np.pad(it.sound, (0, int((LATEST_S if it.kind == "rude" else GAP_S) * RATE))) for it in sentences]
    sound = np.concatenate([*clips, np.zeros(RATE)])
    played = np.resize(game, len(sound))
    sound += room.echo(played) * 10 ** (-GAME_BELOW_DB / 20)
    heard = listener(with_noise(sound, NOISE_BELOW_DB), played)

    counts: dict[str, list[int]] = {"rude": [], "talk": [], "look-alikes": []}
    delays_s = []
    start_s = 0.0
    for sentence, clip in zip(sentences, clips, strict=True):
        end_s = start_s + len(clip) / RATE
        own = [time - start_s for time in heard.times_s if start_s < time <= end_s]
        counts[sentence.kind].append(len(own))
        # Only where the word ends the sentence is its time known.
        if own and sentence.kind == "rude" and sentence.text[:-1].endswith(tuple(WORDS)):
            delays_s.append(own[0] - np.flatnonzero(np.abs(clip) > 0.02)[-1] / RATE)
        start_s = end_s

    talk_s = sum(len(it.sound) for it in sentences if it.kind == "talk") / RATE
    figures = [
        f"false alarms: {sum(counts['talk'])} in {talk_s / 60:.1f} min",
        f"{heard.work_s / start_s:.0%} of a core",
    ]
    for kind in "rude", "look-alikes":
        if counts[kind]:
            figures.append(f"{kind}: {np.count_nonzero(counts[kind])} of {len(counts[kind])}")
    if delays_s:
        figures.append(f"delay {np.median(delays_s):.1f} s, at most {max(delays_s):.1f} s")
    return "; ".join(figures)


def report(group: str, listener: Listener, game: Sound) -> None:
    sentences = real() if group == "real" else synthetic(group)
    print(f"{listener.__name__} {group:16} {measure(sentences, listener, game)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=[*TUNING, *HELD_OUT, "real"], default=[*HELD_OUT, "real"])
    groups = parser.parse_args().groups
    game = game_sound.record()
    for listener in ours, peer:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(report, groups, [listener] * len(groups), [game] * len(groups)))
