"""Word-for-word translation through the lexicon. It is clumsy, but lets each example teach every language."""

import re
from functools import cache
from random import Random

import numpy as np
from wordfreq import top_n_list

from hoshi.judges.embedded.lexicon import Lexicon, is_han
from hoshi.judges.embedded.spelling import HAN

LANGUAGES = ("en", "es", "pt", "de", "fr", "it", "ru", "zh")
COMMON = 5000  # words of each language to choose from
CHOICES = 4
CLOSE_ENOUGH = 0.6

_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+")


class Glossary:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._words = {
            language: [
                word
                for word in top_n_list(language, COMMON)
                if _WORD.fullmatch(word) and is_han(word) == (language == "zh")
            ]
            for language in LANGUAGES
        }
        self._gists = {
            language: np.stack([lexicon.read(word, "").gist for word in words])
            for language, words in self._words.items()
        }
        self._chinese = re.compile("|".join(sorted(self._words["zh"], key=len, reverse=True)) + "|.")
        self._rarity = 0.02 * np.log(np.arange(COMMON, dtype=np.float32) + 10)  # common words come first
        self._nearest = cache(self._search)

    def translate(self, text: str, language: str, share: float, random: Random) -> str:
        """Swap that share of the words for near ones in the language, which may be the text's own."""

        def swap(word: str) -> str:
            if word == "hoshi" or random.random() > share:
                return word
            return random.choices(*self._nearest(word, language))[0]

        def swap_run(run: re.Match[str]) -> str:
            parts = self._chinese.findall(run[0]) if is_han(run[0]) else [run[0].lower()]
            return " ".join(map(swap, parts))

        return re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", _WORD.sub(swap_run, text))

    def _search(self, word: str, language: str) -> tuple[list[str], list[float]]:
        likeness = self._gists[language] @ self._lexicon.read(word, "").gist
        if likeness.max() < CLOSE_ENOUGH:
            return [word], [1]
        scores = likeness - self._rarity[: len(likeness)]
        best = np.argpartition(scores, -CHOICES)[-CHOICES:]
        return [self._words[language][i] for i in best], np.exp(scores[best] * 25).tolist()
