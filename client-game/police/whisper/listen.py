"""Listens for banned words in 16-bit sound at 16 kHz on standard input.

The arguments are the model's folder and the words. For each that it hears, it prints how many samples it has read.
What people say never leaves this process.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from ctranslate2 import StorageView  # type: ignore[import-not-found]
from ctranslate2.models import Whisper  # type: ignore[import-not-found]
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 16_000
# The last three seconds are transcribed again after each hop. Whisper's usual 30 would cost ten times as much.
WINDOW = 3 * RATE
HOP = 3 * RATE // 4
# Without silence after the words, Whisper repeats them.
PADDING = 3 * RATE // 2
FRAME, FRAME_STEP = 400, 160
PROMPT = ["<|startoftranscript|>", "<|notimestamps|>"]
# CTranslate2 writes half as many tokens.
MAX_LENGTH = 32
# Whisper takes rude words for rare, and writes a harmless one that sounds alike. So a banned word also counts if it was
# a runner-up, with at least this log probability in one window, or the second in two running.
SURE, LIKELY = -2.5, -5.0
# The most runners-up of several tokens that are followed up in one window.
MAX_FOLLOWED = 4
MAX_WORDS = 6


def log_mel(sound: Floats, filters: Floats) -> Floats:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, (FRAME // 2, PADDING)), FRAME)[::FRAME_STEP]
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1])) ** 2
    levels = np.log10(np.maximum(filters @ power.T, 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


def words_of(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", re.sub("['’]", "", text.lower()))


class Spotter:
    def __init__(self, folder: Path, banned: list[str]) -> None:
        self.model = Whisper(str(folder), compute_type="int8", intra_threads=1)
        self.filters = np.load(folder / "mel_filters.npy")
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self.ids: dict[str, int] = {token.replace("Ġ", " "): index for index, token in enumerate(vocabulary)}
        self.banned = {"".join(words_of(phrase)) for phrase in banned}
        texts = {joint.join(words_of(phrase)) for phrase in banned for joint in ("", " ")}
        spellings = {self.tokens(f" {cased}") for text in texts for cased in (text, text.capitalize())}
        # A phrase that begins with another one is never the likelier.
        self.spellings = [it for it in sorted(spellings) if not any(it[:end] in spellings for end in range(len(it)))]

    def tokens(self, text: str) -> tuple[int, ...]:
        """Takes the longest token each time, which for a word or two is nearly always what Whisper does."""
        length = max((length for length in range(1, len(text) + 1) if text[:length] in self.ids), default=0)
        return (self.ids[text[:length]], *self.tokens(text[length:])) if length else ()

    def score(self, sound: Floats) -> float:
        """The log probability of the likeliest banned word. It is 0 if the transcript has one."""
        encoded = self.model.encode(StorageView.from_array(log_mel(sound, self.filters)[None]))
        [result] = self.model.generate(
            encoded, [PROMPT], beam_size=1, max_length=MAX_LENGTH, no_repeat_ngram_size=4, return_logits_vocab=True
        )
        words = words_of("".join(result.sequences[0]))
        runs = (words[start : start + count] for start in range(len(words)) for count in range(1, MAX_WORDS + 1))
        if any("".join(run) in self.banned for run in runs):
            return 0

        said = result.sequences_ids[0]
        starts = []
        for step, stored in enumerate(result.logits[0][: len(said)]):
            logits = np.array(stored).ravel()
            total = logits.max() + np.log(np.exp(logits - logits.max()).sum())
            # Where Whisper has written those very tokens, they are part of a harmless word.
            others = (it for it in self.spellings if tuple(said[step : step + len(it)]) != it)
            starts += [(float(logits[it[0]] - total), step, it) for it in others if logits[it[0]] - total > LIKELY]
        scores = [score for score, _, spelling in starts if len(spelling) == 1]
        for _, step, spelling in sorted((it for it in starts if len(it[2]) > 1), reverse=True)[:MAX_FOLLOWED]:
            forced = [*said[:step], *spelling]
            [aligned] = self.model.align(encoded, [self.ids[PROMPT[0]]], [forced], len(sound) // FRAME_STEP)
            scores.append(float(np.log(np.prod(aligned.text_token_probs[step:]) + 1e-12)))
        return max(scores, default=-np.inf)


def listen(spotter: Spotter) -> None:
    sound = np.zeros(WINDOW, np.float32)
    count = 0
    was_likely = False
    while len(block := sys.stdin.buffer.read(2 * HOP)) == 2 * HOP:
        count += HOP
        sound = np.concatenate([sound[HOP:], np.frombuffer(block, "<i2") / np.float32(32768)])
        score = spotter.score(sound) if sound.any() else -np.inf
        is_caught = score > (LIKELY if was_likely else SURE)
        was_likely = score > LIKELY and not is_caught
        if is_caught:
            print(count, flush=True)
            # The next windows must not find the same word again.
            sound[:] = 0


if __name__ == "__main__":
    listen(Spotter(Path(sys.argv[1]), sys.argv[2:]))
