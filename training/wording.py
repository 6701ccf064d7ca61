"""Other ways to type an example, so that habits of typing or of a source cannot give its label away."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from hoshi.judges.embedded.network import Kind
from hoshi.judges.embedded.spelling import NAME, words
from training.examples import HOSHI, Example
from training.synonyms import LANGUAGES, Thesaurus

_QUESTION = re.compile(
    r"(?:what|when|where|who|which|why|how|is|are|do|does|did|can|could|will|would|should|am|has|have)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{4,}")
_PUNCTUATION = re.compile(r"[,.;:!，。、！](?!\d)")
LONG = 150  # bytes; chatter this long is mostly pasted


class Rewriter:
    def __init__(self, family: list[Example], thesaurus: Thesaurus, random: Random) -> None:
        self._thesaurus = thesaurus
        self._random = random
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self._remarks: defaultdict[str, list[str]] = defaultdict(list)
        self._notices: defaultdict[str, list[str]] = defaultdict(list)
        for example in family:
            self._names[example.language].append(example.lines[-1].speaker)
            self._texts[example.language].append(example.text)
            if example.kinds == {Kind.CHATTER}:
                pool = self._notices if len(example.text.encode()) > LONG else self._remarks
                pool[example.language].append(example.text)

    def retype(self, example: Example) -> Example:
        """The message as someone else might have typed it. The result's label is true."""
        example = self._recast(self._lengthen(self._readdress(example)))
        return example.saying(self._mistype(self._repunctuate(example.text)))

    def scramble(self, example: Example) -> Example:
        """A new message from parts of this one. Only the teacher can say what it is."""
        example, random, thesaurus = self.retype(example), self._random, self._thesaurus
        language, roll = example.language, random.random()
        parts, space = thesaurus.split(example.text, language), "" if language == "zh" else " "

        def another() -> list[str]:
            return thesaurus.split(random.choice(self._texts[language]), language)

        def cut(whole: list[str]) -> int:
            return random.randint(1, max(len(whole) * 2 // 3, 1))

        if roll < 0.45:
            ending = another()
            text = space.join(parts[: cut(parts)] + ending[cut(ending) :])
        elif roll < 0.65:
            text = space.join(random.choice(another()) if self._chance(0.25) else part for part in parts)
        elif roll < 0.9:
            text = thesaurus.swap(example.text, language, 0.5, random)
        else:
            text = thesaurus.swap(example.text, random.choice(LANGUAGES), 1, random)
        return example.saying(text)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _readdress(self, example: Example) -> Example:
        """Add an addressee to a lone line. Said to a person by name, even a request is not for Hoshi."""
        text, kinds = example.text, example.kinds
        if len(example.lines) > 1 or not self._chance(0.05) or NAME in words(text, HOSHI):
            return example
        if kinds == {Kind.REQUEST} and self._chance(0.35):
            name = HOSHI
        elif kinds <= {Kind.REQUEST, Kind.PERSONAL}:
            name, kinds = self._random.choice(self._names[example.language]), frozenset({Kind.PERSONAL})
        else:
            return example
        text = f"{name}, {text}" if self._chance(0.7) else f"{text.rstrip('?？')}, {name}"
        return replace(example.saying(text), kinds=kinds)

    def _lengthen(self, example: Example) -> Example:
        """Written chats are short, but people ramble and paste. Length alone must not look like a request."""
        random, is_chatter = self._random, example.kinds == {Kind.CHATTER}
        if not self._chance(0.1 if is_chatter else 0.01 if example.kinds == {Kind.REQUEST} else 0):
            return example
        pool = (self._chance(0.3) and self._notices[example.language]) or self._remarks[example.language]
        parts = random.choices(pool, k=random.randint(1, 4 if is_chatter else 2))
        parts.insert(random.choice((0, len(parts))), example.text)
        return example.saying(". ".join(parts))

    def _recast(self, example: Example) -> Example:
        """Give one speaker another name, in the text too."""
        old = self._random.choice(example.lines).speaker
        new = self._random.choice(self._names[example.language if self._chance(0.7) else "en"])
        if old in (HOSHI, "user") or any(line.speaker == new for line in example.lines):
            return example

        def rename(text: str) -> str:
            if old.lower() not in text.lower():
                return text
            return re.sub(rf"(?i)(?<![a-zа-я]){re.escape(old)}(?![a-zа-я])", new, text)

        lines = tuple(
            replace(line, speaker=new if line.speaker == old else line.speaker, text=rename(line.text))
            for line in example.lines
        )
        return replace(example, lines=lines)

    def _repunctuate(self, text: str) -> str:
        if self._chance(0.35):
            text = _PUNCTUATION.sub(" ", text)
        if "?" in text or "？" in text:
            return re.sub("[?？¿]", " ", text) if self._chance(0.3) else text
        return f"{text}?" if _QUESTION.match(text) and self._chance(0.5) else text

    def _mistype(self, text: str) -> str:
        if self._chance(0.3):
            text = text.replace("'", "")
        if self._chance(0.08) and (found := list(_WORD.finditer(text))):
            word = self._random.choice(found)
            at = self._random.randrange(word.start() + 1, word.end() - 1)
            slip = self._random.choice((text[at + 1], text[at + 1] + text[at], text[at] + text[at : at + 2]))
            text = text[:at] + slip + text[at + 2 :]
        return text
