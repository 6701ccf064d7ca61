"""Other moments at which an example could have been said, with the same words and the same label."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from hoshi.judges.embedded.network import Kind
from training.examples import FOR_HOSHI, HOSHI, Example, Line


class Situations:
    def __init__(self, family: list[Example], random: Random) -> None:
        self._random = random
        self._chats: defaultdict[str, list[tuple[Line, ...]]] = defaultdict(list)
        self._jobs: defaultdict[str, list[str]] = defaultdict(list)
        for example in family:
            self._chats[example.language].append(example.lines)
            if example.busy:
                self._jobs[example.language].append(example.busy)

    def vary(self, example: Example) -> Example:
        """Strip the context, or put unrelated talk or an unrelated job before it."""
        random, lines, busy = self._random, example.lines, example.busy
        if lines[0].speaker == HOSHI and self._chance(0.5):
            lines = (Line(lines[-1].speaker, random.choice(self._jobs[example.language])), *lines)
        follows_up = len(lines) > 1 and bool(example.kinds & FOR_HOSHI)
        if not follows_up and self._chance(0.6 if example.source == "ubuntu-irc" else 0.08):
            lines = lines[-1:]
        if self._chance(0.15):
            lines = tuple(replace(line, pause=random.lognormvariate(3.5, 1.5)) for line in lines)
        if self._chance(0.4):
            before = self._unrelated_talk(example.language, lines[0].speaker)
            # What Hoshi asked a moment ago would turn a bare "yes" into an answer to it.
            asked = before[-1].speaker == HOSHI and len(lines[0].text) < 20
            pause = random.lognormvariate(8, 1.2) if asked or self._chance(0.4) else 5
            lines = (*before, replace(lines[0], pause=pause), *lines[1:])
        if busy is None and not follows_up and self._chance(0.1):
            busy = random.choice(self._jobs[example.language])
        elif busy and Kind.STEER not in example.kinds and self._chance(0.1):
            busy = None
        return replace(example, lines=lines, busy=busy)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _unrelated_talk(self, language: str, opener: str) -> tuple[Line, ...]:
        lines = self._random.choice(self._chats[language])
        lines = lines[: self._random.randint(1, len(lines))][-self._random.randint(1, 8) :]
        also_opener = self._random.choice(lines).speaker
        if also_opener == HOSHI or self._chance(0.4):
            return lines
        return tuple(replace(line, speaker=opener) if line.speaker == also_opener else line for line in lines)
