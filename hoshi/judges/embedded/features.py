"""What the network is told about a scene. Training and judging both call `describe`."""

from dataclasses import dataclass
from functools import lru_cache
from math import log1p

import numpy as np

from hoshi.core.chats import Message, Role
from hoshi.core.decisions import Scene
from hoshi.judges.embedded.lexicon import Lexicon, Reading, Vector, is_han
from hoshi.judges.embedded.spelling import NAME, words


@dataclass(frozen=True, slots=True)
class Features:
    text: Reading
    named: Vector  # a column: which of its tokens name someone else in the chat
    situation: Vector
    busy: bool


def describe(scene: Scene, lexicon: Lexicon) -> Features:
    message, earlier = scene.message, scene.earlier
    text = lexicon.read(message.text, scene.name)
    named = _named(scene, text)
    spoken = [is_name for word, is_name in zip(text.words, named, strict=True) if word.isalpha()] or [False]
    facts: list[float] = [spoken[0], spoken[-1], any(spoken), NAME in text.words]

    def relate(other: str | None) -> None:
        """How the message stands to another text. An absent one is all zeros."""
        reading = lexicon.read(other or "", scene.name)
        likeness = float(text.gist @ reading.gist)
        facts.extend((other is not None, reading.asks, NAME in reading.words, likeness))

    hoshi = other = own = None  # the latest line of each kind, as an index
    spoke_last = answered_speaker = False
    for index, line in enumerate(earlier):
        if line.role is Role.HOSHI:
            hoshi, answered_speaker = index, spoke_last
        elif spoke_last := _same_speaker(line, message):
            own = index
        else:
            other = index

    for latest in (hoshi, other, own):
        relate(None if latest is None else earlier[latest].text)
        if latest is None:
            facts.extend((0, 0, 0, 0))
        else:
            back = len(earlier) - latest
            seconds = max((message.at - earlier[latest].at).total_seconds(), 60)
            facts.extend((back == 1, back == 2, 1 / back, min(log1p((seconds - 60) / 60) / 5, 1.5)))
    relate(scene.busy)

    spoke_since = hoshi is not None and own is not None and own > hoshi
    hoshi_asked = hoshi is not None and lexicon.read(earlier[hoshi].text, scene.name).asks
    other_words = [] if other is None else lexicon.read(earlier[other].text, scene.name).words
    replied = scene.replied_to
    facts += (
        answered_speaker,
        spoke_since,
        hoshi_asked and not spoke_since,
        hoshi_asked and not spoke_since and answered_speaker,
        _called(message.name) in other_words,
        replied is not None and _is_another_person(replied, message),
        replied is not None and _same_speaker(replied, message),
        log1p(len(text.words)) / 3,
    )
    return Features(
        text, np.array(named, np.float32)[:, None], np.array(facts, np.float32), scene.busy is not None
    )


def _named(scene: Scene, text: Reading) -> list[bool]:
    names = {_called(line.name) for line in scene.earlier if _is_another_person(line, scene.message)}
    # A Chinese name may be read as several tokens.
    letters = {letter for name in names if is_han(name) and name in scene.message.text for letter in name}
    return [word in names or (word[:1] in letters and letters.issuperset(word)) for word in text.words]


@lru_cache(maxsize=256)
def _called(name: str) -> str:
    """The first word of a display name. Without one, something that no word equals."""
    return next((word for word in words(name) if word[0].isalpha()), " ")


def _same_speaker(line: Message, message: Message) -> bool:
    return line.sender == message.sender and line.name == message.name


def _is_another_person(line: Message, message: Message) -> bool:
    return line.role is not Role.HOSHI and not _same_speaker(line, message)
