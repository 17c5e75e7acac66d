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
HOP = 3 * RATE // 5
# Without silence after the words, Whisper repeats them.
PADDING = 3 * RATE // 2
FRAME, FRAME_STEP = 400, 160
# Whisper is told that this was said before. Otherwise it takes the game's own words for rude ones.
CONTEXT = " Shoot the ship. Good shot."
MAX_TOKENS = 24
# Whisper takes rude words for rare, and writes a harmless one that sounds alike. So a banned word is scored even as a
# runner-up, by its log probability. A long word is spread over many tokens and is seldom heard by mistake, so each
# letter in this range adds 1.
BONUS_LETTERS = range(4, 9)
# A word is caught if it scores over the first in one window, or over the second on average in two. A short word always
# needs two, because it may be the start of a longer one that the window has cut off.
SURE, LIKELY = 0.5, -2.5
# A runner-up that scores less is ignored.
LEAST = 2 * LIKELY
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


def bonus(letters: str) -> int:
    return sum(len(letters) > count for count in BONUS_LETTERS)


class Spotter:
    def __init__(self, folder: Path, banned: list[str]) -> None:
        self.model = Whisper(str(folder), compute_type="int8", intra_threads=1)
        self.filters = np.load(folder / "mel_filters.npy")
        vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self.ids: dict[str, int] = {token.replace("Ġ", " "): index for index, token in enumerate(vocabulary)}
        self.start = [self.ids["<|startofprev|>"], *self.tokens(CONTEXT), self.ids["<|startoftranscript|>"]]
        self.banned = {"".join(words_of(phrase)) for phrase in banned}
        texts = {joint.join(words_of(phrase)) for phrase in banned for joint in ("", " ")}
        spellings = {self.tokens(f" {cased}"): text for text in sorted(texts) for cased in (text, text.capitalize())}
        # A phrase that begins with another one is never the likelier.
        self.bonuses = {
            spelling: bonus(text.replace(" ", ""))
            for spelling, text in spellings.items()
            if not any(spelling[:end] in spellings for end in range(len(spelling)))
        }

    def tokens(self, text: str) -> tuple[int, ...]:
        """Takes the longest token each time, which for a word or two is nearly always what Whisper does."""
        length = max((length for length in range(1, len(text) + 1) if text[:length] in self.ids), default=0)
        return (self.ids[text[:length]], *self.tokens(text[length:])) if length else ()

    def score(self, sound: Floats) -> float:
        """The best score of a banned word. One that is in the transcript has a log probability of 0."""
        encoded = self.model.encode(StorageView.from_array(log_mel(sound, self.filters)[None]))
        prompt = [*self.start, self.ids["<|notimestamps|>"]]
        # CTranslate2 writes half as many tokens as it is allowed.
        [result] = self.model.generate(
            encoded, [prompt], beam_size=1, max_length=2 * MAX_TOKENS, no_repeat_ngram_size=4, return_logits_vocab=True
        )
        transcript = "".join(result.sequences[0])
        words = words_of(transcript)
        runs = {"".join(words[start : start + count + 1]) for start in range(len(words)) for count in range(MAX_WORDS)}
        # Whisper sometimes censors a word itself, as in f***er.
        starred = [word.replace("*", ".") for word in re.findall(r"[a-z]+\*+[a-z]*", transcript.lower())]
        runs.update(word for word in self.banned for pattern in starred if re.fullmatch(pattern, word))
        if written := runs & self.banned:
            return max(map(bonus, written))

        said = result.sequences_ids[0]
        starts = self.runners_up(said, result.logits[0])
        scores = [score for score, _, spelling in starts if len(spelling) == 1]
        for _, step, spelling in sorted((it for it in starts if len(it[2]) > 1), reverse=True)[:MAX_FOLLOWED]:
            [aligned] = self.model.align(encoded, self.start, [[*said[:step], *spelling]], len(sound) // FRAME_STEP)
            scores.append(float(np.log(np.prod(aligned.text_token_probs[step:]) + 1e-12)) + self.bonuses[spelling])
        return max(scores, default=-np.inf)

    def runners_up(self, said: list[int], stored: list[StorageView]) -> list[tuple[float, int, tuple[int, ...]]]:
        """The banned spellings that could begin at each step, with the score of their first token."""
        found = []
        for step in range(len(said)):
            logits = np.array(stored[step]).ravel()
            total = logits.max() + np.log(np.exp(logits - logits.max()).sum())
            for spelling, extra in self.bonuses.items():
                score = float(logits[spelling[0]] - total) + extra
                # Where Whisper has written those very tokens, they are part of a harmless word.
                if score > LEAST and tuple(said[step : step + len(spelling)]) != spelling:
                    found.append((score, step, spelling))
        return found


def listen(spotter: Spotter) -> None:
    sound = np.zeros(WINDOW, np.float32)
    count = 0
    score = -np.inf
    while len(block := sys.stdin.buffer.read(2 * HOP)) == 2 * HOP:
        count += HOP
        sound = np.concatenate([sound[HOP:], np.frombuffer(block, "<i2") / np.float32(32768)])
        earlier = score
        score = spotter.score(sound) if sound.any() else -np.inf
        if score > SURE or (score + earlier) / 2 > LIKELY:
            print(count, flush=True)
            # The next windows must not find the same word again, nor its end, which may be yet to come.
            count += len(sys.stdin.buffer.read(2 * HOP)) // 2
            sound[:] = 0
            score = -np.inf


if __name__ == "__main__":
    listen(Spotter(Path(sys.argv[1]), sys.argv[2:]))
