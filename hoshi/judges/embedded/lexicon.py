"""Words and pieces of words, each with a vector of meaning, and how a text breaks into them."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from hoshi.judges.embedded.spelling import NAME, resembles, words

Vector = NDArray[np.float32]

WORD_START = "▁"
LONGEST_PIECE = 16
MOST_PIECES = 48
BUCKETS = 1 << 16  # rows of the tables that are looked up by hash


def key(piece: str) -> int:
    return crc32(piece.encode())


def is_han(word: str) -> bool:
    return "\u3400" <= word[:1] <= "\u9fff"


@dataclass(frozen=True, slots=True)
class Word:
    spelling: str
    rows: tuple[int, ...]  # its pieces, as rows of the lexicon
    grams: tuple[int, ...]  # its runs of letters, as buckets


@dataclass(frozen=True, slots=True)
class Reading:
    """One text, ready for the network."""

    words: list[str]
    rows: list[int]  # starts and ends with row 0, which marks the edges
    grams: list[int]
    gist: Vector  # the direction of its pieces' meanings, of length 1 or 0
    asks: bool


class Lexicon:
    """Pieces are found by their hashes, since a dict of the strings would weigh more than the vectors."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._keys = memoryview(file["keys"])  # sorted; the first is the edge mark's
            self.vectors: NDArray[np.int8] = file["vectors"]
        self._word: Callable[[str, str], Word] = lru_cache(maxsize=4096)(self._spell)
        self.read: Callable[[str, str], Reading] = lru_cache(maxsize=256)(self._read)

    def _read(self, text: str, name: str) -> Reading:
        spelt = [self._word(word, name) for word in words(text, name)]
        rows = [row for word in spelt for row in word.rows]
        if len(rows) > MOST_PIECES:
            rows = rows[: MOST_PIECES // 2] + rows[-MOST_PIECES // 2 :]
        rows = [0, *rows, 0]
        grams = [gram for word in spelt for gram in word.grams]
        grams += [(a * 40503 + b * 7) % BUCKETS for a, b in pairwise(rows)]
        total = self.vectors.take(rows, axis=0).sum(axis=0, dtype=np.float32)
        total /= float(total @ total) ** 0.5 or 1.0
        spellings = [word.spelling for word in spelt]
        return Reading(spellings, rows, grams, total, "?" in spellings)

    def _spell(self, word: str, name: str) -> Word:
        if is_han(word):
            runs = [word[i : i + n] for n in (1, 2) for i in range(len(word) - n + 1)]
            return Word(word, self._pieces(word), tuple(key(run) % BUCKETS for run in runs))
        # A real word stays itself, however like the name it looks: "nota" is no slip for Nova.
        if self._row(WORD_START + word) is None and resembles(word, name):
            word = NAME
        edged = f"<{word}>"
        runs = [edged, *(edged[i : i + n] for n in (3, 4) for i in range(len(edged) - n + 1))]
        return Word(word, self._pieces(WORD_START + word), tuple(key(run) % BUCKETS for run in runs))

    def _pieces(self, rest: str) -> tuple[int, ...]:
        """The longest known piece, again and again. Unknown characters are passed over."""
        rows = []
        while rest:
            for length in range(min(len(rest), 4 if is_han(rest) else LONGEST_PIECE), 0, -1):
                if (row := self._row(rest[:length])) is not None:
                    rows.append(row)
                    break
            rest = rest[length:]
        return tuple(rows)

    def _row(self, piece: str) -> int | None:
        wanted = key(piece)
        row = bisect_left(self._keys, wanted)
        return row if row < len(self._keys) and self._keys[row] == wanted else None
