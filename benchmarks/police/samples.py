"""Writes the speech for the tests, in a voice that was trained on the public-domain LJ Speech recordings."""

import numpy as np
from voices import RATE, ROOT, raw, voice, with_noise

TEXTS = {
    "rude": "Oh, this is bullshit, I crashed again.",
    "polite": "Shoot the big rock, and then we can have pancakes.",
}

say = voice("piper:en_US-ljspeech-medium")
quiet = np.zeros(RATE)
for name, text in TEXTS.items():
    sound = with_noise(np.concatenate([quiet, say(text), quiet]), 30)
    (ROOT / f"client-game/police/tests/{name}.raw").write_bytes(raw(sound))
