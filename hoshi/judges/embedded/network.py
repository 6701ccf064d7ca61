"""The trained network's forward pass. `training/network.py` is its twin, which learns the weights."""

from enum import IntEnum
from pathlib import Path

import numpy as np

from hoshi.judges.embedded.features import Features
from hoshi.judges.embedded.lexicon import BUCKETS, Lexicon, Vector

# The widest product is done in strips. Whole, it wakes BLAS's threads, which costs more than the sum itself.
STRIPS = 16


class Kind(IntEnum):
    """What a message can be. The network gives each a probability."""

    REQUEST = 0  # for Hoshi; while it is busy, a separate errand
    STEER = 1  # for Hoshi, and part of the plan in hand
    OPEN_QUESTION = 2  # to the room, and an assistant could answer
    FAVOUR = 3  # to the room, and only people can answer
    ANSWER = 4
    PERSONAL = 5
    GOOD_NEWS = 6
    CHATTER = 7


class Network:
    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        with np.load(path) as file:
            self._weights = {name: file[name] for name in file.files}
        self._phrase = np.stack(np.hsplit(self._weights.pop("phrase"), STRIPS))

    def chances(self, features: Features, *, busy: bool) -> list[float]:
        """One probability for each `Kind`."""
        w, text = self._weights, features.text
        rows = np.array(text.rows)
        pieces = np.concatenate(
            (self._lexicon.vectors.take(rows, axis=0), w["pieces"].take(rows % BUCKETS, axis=0)),
            axis=1,
            dtype=np.float32,
        )
        pieces = pieces @ w["mix"]
        strips = _with_neighbours(pieces) @ self._phrase
        phrases = np.maximum(strips.swapaxes(0, 1).reshape(len(rows), -1) + w["phrase_bias"], 0)
        summary = (phrases.max(axis=0), phrases.sum(axis=0) / len(rows), phrases[1], features.situation)
        hidden = np.maximum(np.concatenate(summary) @ w["hidden"] + w["hidden_bias"], 0)
        grams = w["grams"].take(text.grams, axis=0).sum(axis=0, dtype=np.float32) / len(text.grams) ** 0.5
        scores = np.concatenate((hidden, grams, text.gist, features.situation)) @ w["out"] + w["out_bias"]
        if not busy:
            scores[Kind.STEER] = -np.inf
        odds: list[float] = np.exp(scores - scores.max()).tolist()
        total = sum(odds)
        return [each / total for each in odds]


def _with_neighbours(pieces: Vector) -> Vector:
    """Each row between the one before it and the one after it."""
    count, width = pieces.shape
    windows = np.zeros((count, 3, width), np.float32)
    windows[1:, 0], windows[:, 1], windows[:-1, 2] = pieces[:-1], pieces, pieces[1:]
    return windows.reshape(count, -1)
