"""Scores the banned words in a short sound.

Whisper avoids rude words, so its best transcript is not enough. The search also tries each banned word at each place in
that transcript, and after the runners-up for each of its tokens. A score is a log probability plus the word's bonus.
"""

import numpy as np
from model import Floats, Tokens, TranscriptTree, Whisper
from words import bonuses, spellings

MAX_TOKENS = 20
# After the best transcript, the search takes so many steps, each with so many transcripts.
ROUNDS, WIDTH = 4, 12
# A transcript that promises less is not followed.
LEAST = -10.0
# A runner-up is at most this much less likely than the best token. The difference counts double.
MARGIN = 2.5
# It also pays for each token after it, and waits behind a transcript that has begun a banned word.
TOKEN_COST, UNBEGUN_BONUS = 0.5, -2.0

Scores = dict[str, float]
# Each transcript's scores, by the start of a banned word that it ends with. That is "" where it has begun none.
Waiting = dict[Tokens, Scores]


def repeats(tokens: Tokens) -> bool:
    return any(tokens[at : at + 3] == tokens[-3:] for at in range(len(tokens) - 3))


class Search:
    def __init__(self, model: Whisper, phrases: list[str]) -> None:
        self.model = model
        self.bonuses = bonuses(model, phrases)
        self.spellings = spellings(model, list(self.bonuses))
        # The start of a word promises its share of the best bonus that it can lead to.
        shares = (
            (bonus * end / len(word), word[:end])
            for word, bonus in self.bonuses.items()
            for end in range(1, len(word) + 1)
        )
        self.promised = {letters: share for share, letters in sorted(shares)} | {"": UNBEGUN_BONUS}
        self.ends_word = np.array([not "a" <= text[0] <= "z" for text in model.texts])

    def scores(self, sound: Floats) -> Scores:
        tree = TranscriptTree(self.model, self.model.encode(sound))
        best = self.model.prompt
        waiting: Waiting = {best: {"": 0.0}}
        found: Scores = {}
        following = tree.extend([best[: end + 1] for end in range(len(best))])[-1]
        # Over noise, Whisper would often write nothing at all.
        following[self.model.end] = -np.inf
        for _ in range(MAX_TOKENS):
            self.follow(best, following, waiting, found, 0.0)
            best += (int(following.argmax()),)
            if best not in waiting or repeats(best[len(self.model.prompt) :]):
                break
            [following] = tree.extend([best])
        waiting.pop(best, None)

        def promise(transcript: Tokens) -> float:
            return max(score + self.promised[letters] for letters, score in waiting[transcript].items())

        for _ in range(ROUNDS):
            if chosen := [it for it in sorted(waiting, key=promise, reverse=True)[:WIDTH] if promise(it) > LEAST]:
                for transcript, following in zip(chosen, tree.extend(chosen), strict=True):
                    self.follow(transcript, following, waiting, found, TOKEN_COST)
        return found

    def follow(self, transcript: Tokens, following: Floats, waiting: Waiting, found: Scores, cost: float) -> None:
        """Replaces a waiting transcript with those that are one token longer."""
        for letters, score in waiting.pop(transcript).items():
            if letters in self.bonuses:
                # After a word that was not said, Whisper is unsure how to go on.
                whole = score + self.bonuses[letters] + following[self.ends_word].max()
                found[letters] = float(np.logaddexp(found.get(letters, -np.inf), whole))
            steps = [(token, longer, following[token]) for token, longer in self.spellings.get(letters, [])]
            if not letters:
                behind = following - following.max()
                steps += [(int(token), "", 2 * behind[token] - cost) for token in np.flatnonzero(behind > -MARGIN)]
            for token, longer, change in steps:
                if token != self.model.end and score + change + self.promised[longer] > LEAST:
                    waiting.setdefault((*transcript, token), {})[longer] = score + float(change)
