"""Near words from the lexicon, in any language. They show the student words that no chat holds."""

import re
from functools import cache
from random import Random

import numpy as np
from wordfreq import top_n_list

from hoshi.judges.embedded.lexicon import Lexicon, is_han
from hoshi.judges.embedded.spelling import HAN

LANGUAGES = ("en", "es", "pt", "de", "fr", "it", "ru", "zh")
COMMON = 12_000  # words of each language to choose from
CHOICES = 12
CLOSE_ENOUGH = 0.4

_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+")


class Thesaurus:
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
        self._chinese = set(self._words["zh"])
        self._rarity = 0.02 * np.log(np.arange(COMMON, dtype=np.float32) + 10)  # common words come first
        self._nearest = cache(self._search)

    def split(self, text: str, language: str) -> list[str]:
        if language != "zh":
            return text.split()
        parts = []
        while text:
            parts.append(next((text[:n] for n in (4, 3, 2) if text[:n] in self._chinese), text[0]))
            text = text[len(parts[-1]) :]
        return parts

    def swap(self, text: str, language: str, share: float, random: Random) -> str:
        """Swap that share of the words for near ones in the language, which may be the text's own."""

        def swap_word(word: str) -> str:
            if word == "hoshi" or random.random() > share:
                return word
            return random.choices(*self._nearest(word, language))[0]

        def swap_run(run: re.Match[str]) -> str:
            return " ".join(map(swap_word, self.split(run[0], "zh") if is_han(run[0]) else [run[0].lower()]))

        return re.sub(f"(?<=[{HAN}]) (?=[{HAN}])", "", _WORD.sub(swap_run, text))

    def _search(self, word: str, language: str) -> tuple[list[str], list[float]]:
        likeness = self._gists[language] @ self._lexicon.read(word, "").gist
        if likeness.max() < CLOSE_ENOUGH:
            return [word], [1]
        scores = likeness - self._rarity[: len(likeness)]
        best = np.argpartition(scores, -CHOICES)[-CHOICES:]
        # The word itself is nearest by far, so it is made no likelier than the runner-up.
        capped = np.minimum(scores[best], np.sort(scores[best])[-2])
        return [self._words[language][i] for i in best], np.exp(capped * 15).tolist()
