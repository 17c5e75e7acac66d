"""Listens for banned words. The arguments are the model's folder and the words.

Standard input is a series of blocks, with little-endian numbers and 16-bit sound at 16 kHz. Each has a 32-bit count,
`BLOCK` samples from the microphone, and that count of samples that the game has played meanwhile. For each word that it
hears, this prints how many samples it has read from the microphone. What people say never leaves this process.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from echo import HISTORY, without_echo
from model import RATE, Floats, Whisper
from search import Scores, Search

BLOCK = 800
# The last three seconds are transcribed again after each hop. Whisper's usual 30 would cost ten times as much.
WINDOW = 3 * RATE
HOP = 12 * BLOCK
# A word is caught if it scores over the first in one window, or over the second on average in two. Where a window cuts
# off the speech, Whisper guesses the rest, and the next window shows that to be wrong.
SURE, LIKELY = -1.0, -3.8


def hops() -> Iterator[tuple[int, Floats, Floats]]:
    """After each hop, how many samples have been heard, and the latest that were heard and played."""
    heard = played = np.zeros(HISTORY, np.float32)
    count = 0
    while header := sys.stdin.buffer.read(4):
        block = sys.stdin.buffer.read(2 * (BLOCK + int.from_bytes(header, "little")))
        samples = np.frombuffer(block, "<i2") / np.float32(32768)
        heard = np.concatenate([heard, samples[:BLOCK]])[-HISTORY:]
        played = np.concatenate([played, samples[BLOCK:]])[-HISTORY:]
        count += BLOCK
        if count % HOP == 0:
            yield count, heard, played


def listen(search: Search) -> None:
    scores: Scores = {}
    ignored_until = 0
    for count, heard, played in hops():
        length = min(count - ignored_until, WINDOW)
        earlier, scores = scores, {}
        if length > 0 and heard[-length:].any():
            scores = search.scores(np.pad(without_echo(heard, played)[-length:], (WINDOW - length, 0)))
        if any(score > SURE or (score + earlier.get(word, -np.inf)) / 2 > LIKELY for word, score in scores.items()):
            print(count, flush=True)
            # The next windows must not find the same word again, nor its end, which may be yet to come.
            ignored_until = count + HOP


if __name__ == "__main__":
    listen(Search(Whisper(Path(sys.argv[1])), sys.argv[2:]))
