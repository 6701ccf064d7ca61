"""The trained network's forward pass. `training/student.py` is its twin, which learns the weights."""

from enum import IntEnum
from pathlib import Path

import numpy as np

from hoshi.judges.embedded.features import Features
from hoshi.judges.embedded.lexicon import Vector

HEADS = 4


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
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._grams = file["grams"]
            self._weights = {name: file[name].astype(np.float32) for name in file.files if name != "grams"}

    def chances(self, features: Features) -> list[float]:
        """One probability for each `Kind`."""
        text = features.text
        situation = np.maximum(self._layer("situation", features.situation), 0)
        spelling = self._grams.take(text.grams, axis=0).sum(axis=1, dtype=np.float32)
        tokens = self._layer("mix", np.concatenate((text.meanings, spelling, features.named), axis=1))
        tokens += self._weights["places"][: len(tokens)] + self._layer("setting", situation)
        tokens += np.maximum(self._layer("near", _with_neighbours(tokens)), 0)
        tokens += self._layer("gather", self._attend(tokens))
        phrases = np.maximum(self._layer("phrase", _with_neighbours(tokens)), 0)
        summary = (phrases.max(axis=0), phrases.sum(axis=0) / len(phrases), phrases[1], situation)
        scores = self._layer("out", np.maximum(self._layer("hidden", np.concatenate(summary)), 0))
        if not features.busy:
            scores[Kind.STEER] = -np.inf
        chances: list[float] = _softmax(scores).tolist()
        return chances

    def _layer(self, name: str, inputs: Vector) -> Vector:
        product: Vector = inputs @ self._weights[name]
        product += self._weights[f"{name}_bias"]
        return product

    def _attend(self, tokens: Vector) -> Vector:
        count, width = tokens.shape
        levelled = tokens / np.sqrt((tokens * tokens).sum(axis=1, keepdims=True) / width + 1e-6)
        heads = self._layer("attend", levelled).reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
        shares = _softmax(heads[0] @ heads[1].swapaxes(1, 2) * (HEADS / width) ** 0.5)
        gathered: Vector = (shares @ heads[2]).swapaxes(0, 1).reshape(count, width)
        return gathered


def _with_neighbours(tokens: Vector) -> Vector:
    """Each row between the one before it and the one after it."""
    count, width = tokens.shape
    windows = np.zeros((count, 3, width), np.float32)
    windows[1:, 0], windows[:, 1], windows[:-1, 2] = tokens[:-1], tokens, tokens[1:]
    return windows.reshape(count, -1)


def _softmax(scores: Vector) -> Vector:
    odds: Vector = np.exp(scores - scores.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds
