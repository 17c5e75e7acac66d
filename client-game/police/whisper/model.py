"""Runs the Whisper that convert.py has written. Sound is at 16 kHz, and from -1 to 1."""

import json
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# ONNX Runtime would report its use to Microsoft, from the moment that it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from onnxruntime import InferenceSession, SessionOptions  # type: ignore[import-not-found]

Floats = NDArray[np.float32]
Tokens = tuple[int, ...]

RATE = 16_000
# Without silence after the words, Whisper repeats them.
PADDING = RATE
FRAME, FRAME_STEP = 400, 160
# Whisper is told that this was said before. Otherwise it takes the game's own words for rude ones.
CONTEXT = " Shoot the ship. Good shot."


class Whisper:
    def __init__(self, folder: Path) -> None:
        options = SessionOptions()
        options.intra_op_num_threads = 1
        self.encoder, self.decoder = (InferenceSession(folder / f"{it}.onnx", options) for it in ("encoder", "decoder"))
        tables = json.loads((folder / "tables.json").read_bytes())
        self.texts: list[str] = tables["tokens"]
        self.ids = {text: token for token, text in enumerate(self.texts)}
        self.end = self.ids["<|endoftext|>"]
        self.not_speech = np.array([*tables["not_speech"], *range(self.end + 1, len(self.texts))])
        self.filters = np.array(tables["mel_filters"], np.float32)
        self.prompt = sum(map(self.tokens, ["<|startofprev|>", CONTEXT, "<|startoftranscript|><|notimestamps|>"]), ())

    def tokens(self, text: str) -> Tokens:
        """Takes the longest token each time, which for a few words is nearly always what Whisper does."""
        length = max((length for length in range(1, len(text) + 1) if text[:length] in self.ids), default=0)
        return (self.ids[text[:length]], *self.tokens(text[length:])) if length else ()

    def encode(self, sound: Floats) -> list[Floats]:
        frames = np.lib.stride_tricks.sliding_window_view(np.pad(sound, (FRAME // 2, PADDING)), FRAME)[::FRAME_STEP]
        power = np.abs(np.fft.rfft(frames * np.hanning(FRAME + 1)[:-1])) ** 2
        levels = np.log10(np.maximum(self.filters @ power.T, 1e-10))
        mel = np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
        return list(self.encoder.run(None, {"mel": mel[None]}))


class TranscriptTree:
    """The transcripts of one sound that have been tried. Many cost little more than one, if they come together."""

    def __init__(self, model: Whisper, encoded: list[Floats]) -> None:
        self.model, self.encoded = model, encoded
        _, heads, _, width = encoded[0].shape
        self.cache = [np.zeros((1, 0, heads * width), np.float32)] * len(encoded)
        self.rows: dict[Tokens, int] = {}

    def extend(self, transcripts: list[Tokens]) -> Floats:
        """The log probabilities of the token after each. Each is one token longer than an earlier one."""
        for transcript in transcripts:
            self.rows[transcript] = len(self.rows)
        mask = np.full((len(transcripts), len(self.rows)), -1e9, np.float32)
        for row, transcript in zip(mask, transcripts, strict=True):
            row[[self.rows[transcript[: end + 1]] for end in range(len(transcript))]] = 0
        tokens, positions = np.array([(it[-1], len(it) - 1) for it in transcripts]).T
        inputs = [tokens[None], positions[None], mask[None, None], *self.encoded, *self.cache]
        names = (it.name for it in self.model.decoder.get_inputs())
        scores, *self.cache = self.model.decoder.run(None, dict(zip(names, inputs, strict=True)))
        scores[..., self.model.not_speech] = -np.inf
        return np.asarray(scores[0], np.float32)
