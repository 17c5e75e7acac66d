"""The banned words as Whisper knows them: the tokens that spell them, and how much it underrates each."""

import re
from collections import defaultdict

import numpy as np
from model import RATE, Floats, TranscriptTree, Whisper

# Whisper writes a common word in place of a rare one that sounds alike. So a word gains this share of the log
# probability that it lacks, over mere noise, beside an ordinary one.
RARITY_SHARE = 0.4
RAREST, ORDINARY = -22.0, -12.0
# A word is tried at the start of a sentence and within one.
OPENINGS = "", " It is a"
# A long word is seldom heard by mistake, so each letter in this range adds to it.
LONG_LETTERS, LETTER_BONUS = range(4, 9), 0.5


def words_of(phrase: str) -> list[str]:
    return re.findall("[a-z0-9]+", re.sub("['’]", "", phrase.lower()))


def log_prior(model: Whisper, noise: list[Floats], phrase: str) -> float:
    spaced = " ".join(words_of(phrase))
    forms = {model.tokens(f" {text}") for text in (spaced, spaced.replace(" ", ""), spaced.capitalize())}
    openings = [model.prompt + model.tokens(opening) for opening in OPENINGS]
    transcripts = [opening + form for opening in openings for form in forms]
    starts = sorted({transcript[:end] for transcript in transcripts for end in range(1, len(transcript))})
    after = dict(zip(starts, TranscriptTree(model, noise).extend(starts), strict=True))
    by_opening = [
        np.logaddexp.reduce([sum(after[opening + form[:at]][it] for at, it in enumerate(form)) for form in forms])
        for opening in openings
    ]
    return float(np.mean(by_opening))


def bonuses(model: Whisper, phrases: list[str]) -> dict[str, float]:
    """What is added to each phrase's log probability. A phrase is known by its letters alone."""
    noise = model.encode(np.random.default_rng(0).normal(0, 0.01, 3 * RATE).astype(np.float32))
    found = {}
    for phrase in phrases:
        letters = "".join(words_of(phrase))
        rarity = ORDINARY - min(max(log_prior(model, noise, phrase), RAREST), ORDINARY)
        found[letters] = RARITY_SHARE * rarity + LETTER_BONUS * sum(len(letters) > count for count in LONG_LETTERS)
    return found


def spellings(model: Whisper, banned: list[str]) -> dict[str, list[tuple[int, str]]]:
    """For each start of a banned word, the tokens that go on with it, and the letters that they lead to."""
    tokens = defaultdict(list)
    for token, text in enumerate(model.texts):
        tokens[text.lower().lstrip(" '")].append(token)
    found: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for word in banned:
        for end in range(1, len(word) + 1):
            found[""] |= {(token, word[:end]) for token in tokens[word[:end]] if model.texts[token][0] == " "}
            for start in range(1, end):
                # Whisper sometimes censors a word itself, as in f***er.
                going_on = tokens[word[start:end]] + tokens["*" * (end - start)]
                found[word[:start]] |= {(model.ids["-"], word[:start]), *((token, word[:end]) for token in going_on)}
    return {letters: sorted(steps) for letters, steps in found.items()}
