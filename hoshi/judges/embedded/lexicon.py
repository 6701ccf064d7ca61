"""Words and pieces of words, each with a vector of meaning, and how a text breaks into them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hoshi.judges.embedded.spelling import NAME, resembles, words

Vector = NDArray[np.float32]

WORD_START = "▁"
LONGEST_PIECE, LONGEST_HAN_PIECE = 16, 4
MOST_TOKENS = 34  # of a text, with its two edges
GRAMS = 8  # of a token
BUCKETS = 1 << 16  # grams are looked up by hash, and bucket 0 is padding


def key(piece: str) -> int:
    return crc32(piece.encode())


def is_han(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\u9fff"


@dataclass(frozen=True, slots=True)
class Token:
    spelling: str
    meaning: Vector
    grams: NDArray[np.int32]  # its beginnings and endings, which show person, tense and mood


@dataclass(frozen=True, slots=True)
class Reading:
    """One text, ready for the network. Its first and last tokens are empty, to mark the edges."""

    words: list[str]
    meanings: Vector
    grams: NDArray[np.int32]
    gist: Vector  # the direction of its meanings, of length 1 or 0
    asks: bool


class Lexicon:
    """Pieces are found by their hashes, since a dict of the strings would weigh more than the vectors.

    A vector is stored as one byte for each of its slices, which picks from that slice's codebook.
    """

    def __init__(self, path: Path, cached_words: int = 4096, cached_texts: int = 64) -> None:
        with np.load(path) as file:
            self._keys = memoryview(file["keys"])  # sorted
            self._codes: NDArray[np.uint8] = file["codes"]
            codebooks: Vector = file["codebooks"]
        slices, choices, slice_width = codebooks.shape
        self.width = slices * slice_width
        self._choices = codebooks.reshape(-1, slice_width)
        self._first_choices = np.arange(slices) * choices
        self._edge = self._token("", [])
        self._tokens: Callable[[str, str], list[Token]] = lru_cache(cached_words)(self._spell)
        self.read: Callable[[str, str], Reading] = lru_cache(cached_texts)(self._read)

    def _read(self, text: str, name: str) -> Reading:
        tokens = [self._edge, *(token for word in words(text, name) for token in self._tokens(word, name))]
        tokens.append(self._edge)
        if len(tokens) > MOST_TOKENS:
            tokens = tokens[: MOST_TOKENS // 2] + tokens[-MOST_TOKENS // 2 :]
        spellings = [token.spelling for token in tokens]
        meanings = np.array([token.meaning for token in tokens])
        total = meanings.sum(axis=0)
        total /= float(total @ total) ** 0.5 or 1.0
        return Reading(
            spellings, meanings, np.array([token.grams for token in tokens]), total, "?" in spellings
        )

    def _spell(self, word: str, name: str) -> list[Token]:
        if is_han(word):
            return [self._token(piece, [row]) for piece, row in self._pieces(word)]
        # A real word stays itself, however like the name it looks: "nota" is no slip for Nova.
        if self._row(WORD_START + word) is None and resembles(word, name):
            word = NAME
        return [self._token(word, [row for _, row in self._pieces(WORD_START + word)])]

    def _token(self, spelling: str, rows: list[int]) -> Token:
        slices = self._choices.take(self._codes.take(rows, axis=0) + self._first_choices, axis=0)
        meaning = slices.sum(axis=0).ravel() / max(len(rows), 1) ** 0.75
        edged = f"<{spelling}>"
        ends = (edged[:4], edged[:5], edged[:6], edged[-2:], edged[-3:], edged[-4:], edged[-5:])
        runs = dict.fromkeys((edged, *(spelling if is_han(spelling) else ends)))
        grams = [key(run) % (BUCKETS - 1) + 1 for run in runs]
        return Token(spelling, meaning, np.array(grams + [0] * (GRAMS - len(grams)), np.int32))

    def _pieces(self, rest: str) -> Iterator[tuple[str, int]]:
        """The longest known piece and its row, again and again. Unknown characters are passed over."""
        while rest:
            for length in range(min(len(rest), LONGEST_HAN_PIECE if is_han(rest) else LONGEST_PIECE), 0, -1):
                if (row := self._row(rest[:length])) is not None:
                    yield rest[:length], row
                    break
            rest = rest[length:]

    def _row(self, piece: str) -> int | None:
        wanted = key(piece)
        row = bisect_left(self._keys, wanted)
        return row if row < len(self._keys) and self._keys[row] == wanted else None
