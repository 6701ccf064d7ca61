"""Variations on an example, so that habits of typing or of a source cannot give its label away."""

import re
from collections import defaultdict
from dataclasses import replace
from random import Random

from hoshi.judges.embedded.network import Kind
from hoshi.judges.embedded.spelling import NAME, words
from training.examples import FOR_HOSHI, HOSHI, Example, Line
from training.glosses import LANGUAGES, Glossary

_QUESTION = re.compile(
    r"(?:what|when|where|who|which|why|how|is|are|do|does|did|can|could|will|would|should|am|has|have)\b",
    re.IGNORECASE,
)
NOTICES = "-f"  # the batch of news and announcements, such as people paste
_WORD = re.compile(r"[^\W\d]{4,}")


class Augmenter:
    def __init__(self, family: list[Example], glossary: Glossary, random: Random) -> None:
        self._glossary = glossary
        self._random = random
        self._chats: defaultdict[str, list[Example]] = defaultdict(list)
        self._jobs: defaultdict[str, list[str]] = defaultdict(list)
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        self._remarks: defaultdict[str, list[str]] = defaultdict(list)
        self._notices: defaultdict[str, list[str]] = defaultdict(list)
        for example in family:
            if example.kinds == {Kind.CHATTER}:
                pool = self._notices if example.source.endswith(NOTICES) else self._remarks
                pool[example.language].append(example.lines[-1].text)
            self._chats[example.language].append(example)
            self._names[example.language].append(example.lines[-1].speaker)
            if example.busy:
                self._jobs[example.language].append(example.busy)

    def vary(self, example: Example) -> Example:
        example = self._recast(self._resituate(self._lengthen(self._readdress(example))))
        *earlier, last = example.lines
        earlier = [self._repunctuate(line) if line.speaker != HOSHI else line for line in earlier]
        last = self._mistype(self._reword(self._repunctuate(last), example))
        return replace(example, lines=(*earlier, last))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _readdress(self, example: Example) -> Example:
        """Add an addressee to a lone line. Said to a person by name, even a request is not for Hoshi."""
        line, kinds = example.lines[-1], example.kinds
        if len(example.lines) > 1 or NAME in words(line.text, HOSHI) or not self._chance(0.04):
            return example
        if kinds == {Kind.REQUEST} and self._chance(0.35):
            name = HOSHI
        elif kinds <= {Kind.REQUEST, Kind.PERSONAL}:
            name, kinds = self._random.choice(self._names[example.language]), frozenset({Kind.PERSONAL})
        else:
            return example
        text = f"{name} {line.text}" if self._chance(0.7) else f"{line.text.rstrip('?？')} {name}"
        return replace(example, lines=(replace(line, text=text),), kinds=kinds)

    def _lengthen(self, example: Example) -> Example:
        """Written chats are short, but people ramble and paste. Length alone must not look like a request."""
        random, (*earlier, last) = self._random, example.lines
        is_chatter = example.kinds == {Kind.CHATTER}
        if not (is_chatter or example.kinds == {Kind.REQUEST}) or not self._chance(
            0.2 if is_chatter else 0.02
        ):
            return example
        pool = (self._notices if self._chance(0.4) else self._remarks)[example.language]
        more = " ".join(random.choices(pool, k=random.randint(1, 5 if is_chatter else 2)))
        text = f"{more} {last.text}" if self._chance(0.5) else f"{last.text} {more}"
        pasted = is_chatter and self._chance(0.3)
        return replace(example, lines=(*earlier, replace(last, text=more if pasted else text)))

    def _resituate(self, example: Example) -> Example:
        """Strip the context, or put unrelated talk or an unrelated job before it."""
        random, lines, busy = self._random, example.lines, example.busy
        if lines[0].speaker == HOSHI and self._chance(0.75):
            lines = (Line(lines[-1].speaker, random.choice(self._jobs[example.language])), *lines)
        follows_up = len(lines) > 1 and bool(example.kinds & FOR_HOSHI)
        if not follows_up and self._chance(0.6 if example.source == "ubuntu-irc" else 0.2):
            lines = lines[-1:]
        if self._chance(0.15):
            lines = tuple(replace(line, pause=random.lognormvariate(3.5, 1.5)) for line in lines)
        if self._chance(0.5):
            before = self._unrelated_talk(example, lines[0].speaker)
            # What Hoshi asked a moment ago would turn a bare "yes" into an answer to it.
            asked = before[-1].speaker == HOSHI and len(lines[0].text) < 20
            pause = random.lognormvariate(8, 1.2) if asked or self._chance(0.3) else 5
            lines = (*before, replace(lines[0], pause=pause), *lines[1:])
        if busy is None and not follows_up and self._chance(0.12):
            busy = random.choice(self._jobs[example.language])
        elif busy and Kind.STEER not in example.kinds and self._chance(0.2):
            busy = None
        return replace(example, lines=lines, busy=busy)

    def _unrelated_talk(self, example: Example, opener: str) -> tuple[Line, ...]:
        lines = self._random.choice(self._chats[example.language]).lines
        lines = lines[: self._random.randint(1, len(lines))][-self._random.randint(1, 8) :]
        also_opener = self._random.choice(lines).speaker
        if also_opener == HOSHI or self._chance(0.4):
            return lines
        return tuple(replace(line, speaker=opener) if line.speaker == also_opener else line for line in lines)

    def _recast(self, example: Example) -> Example:
        """Give one speaker another name, in the text too."""
        old = self._random.choice(example.lines).speaker
        new = self._random.choice(self._names[example.language if self._chance(0.7) else "en"])
        if old in (HOSHI, "user") or any(line.speaker == new for line in example.lines):
            return example
        pattern = re.compile(rf"(?<![a-zа-я]){re.escape(old)}(?![a-zа-я])", re.IGNORECASE)
        lines = tuple(
            replace(
                line, speaker=new if line.speaker == old else line.speaker, text=pattern.sub(new, line.text)
            )
            for line in example.lines
        )
        return replace(example, lines=lines)

    def _repunctuate(self, line: Line) -> Line:
        if "?" in line.text or "？" in line.text:
            return replace(line, text=re.sub("[?？]", " ", line.text)) if self._chance(0.35) else line
        if _QUESTION.match(line.text) and self._chance(0.5):
            return replace(line, text=f"{line.text}?")
        return line

    def _reword(self, line: Line, example: Example) -> Line:
        """Gloss the line into any language, or swap a few words for near ones in its own."""
        if self._chance(0.35):
            language, share = self._random.choice(LANGUAGES), self._random.choice((0.5, 1, 1))
        elif self._chance(0.6):
            language, share = example.language, 0.2
        else:
            return line
        return replace(line, text=self._glossary.translate(line.text, language, share, self._random))

    def _mistype(self, line: Line) -> Line:
        text = line.text.replace("'", "") if self._chance(0.3) else line.text
        if self._chance(0.12) and (found := list(_WORD.finditer(text))):
            word = self._random.choice(found)
            at = self._random.randrange(word.start() + 1, word.end() - 1)
            slip = self._random.choice((text[at + 1], text[at + 1] + text[at], text[at] + text[at : at + 2]))
            text = text[:at] + slip + text[at + 2 :]
        return replace(line, text=text)
