"""Sorts a message by how long it can wait. Whatever is not recognised needs an answer."""

import re
import unicodedata
from enum import StrEnum
from functools import cache

from hoshi.pacing import phrases

LONG_MESSAGE = 100  # characters
_LONGEST_REMARK = 12  # words
_SCANNED = 4096  # characters: the most that one Telegram message holds
_ALARMS = frozenset("🆘🚨🚑🚒⚠⏰🛑⛔✋‼❗")
_QUESTION_MARKS = frozenset("?¿？❓❔⁉")
_UNHAPPY = frozenset("😢😭😞😔😟😰😨😱😡😠🤬💔🤒🤕🤔👎❌")


class Kind(StrEnum):
    ACKNOWLEDGEMENT = "acknowledgement"  # also a sign-off or a lone emoji
    LIGHT = "light"
    NEEDS_ANSWER = "needs_answer"
    URGENT = "urgent"  # also anything time-bound, a command or a stop


def classify(text: str, name: str = "Hoshi") -> Kind:
    """The kind of a message to the assistant called `name`."""
    text = text.strip()[:_SCANNED]
    if text.startswith("/") or _ALARMS.intersection(text):
        return Kind.URGENT
    said = re.sub(rf"@\w+|(?<![a-z]){re.escape(name)}(?![a-z])", ",", text, flags=re.IGNORECASE)
    words = _words(said)
    can_wait = len(text) <= LONG_MESSAGE and not (_QUESTION_MARKS | _UNHAPPY).intersection(text)
    lone_emoji = not words and any(unicodedata.category(char) == "So" for char in said)

    if can_wait and (lone_emoji or _acknowledges(words)):
        return Kind.ACKNOWLEDGEMENT
    if _any_of(phrases.URGENT).search(words) or _names_a_time(said, words):
        return Kind.URGENT
    if can_wait and _is_light(said, words):
        return Kind.LIGHT
    return Kind.NEEDS_ANSWER


def _acknowledges(words: str) -> bool:
    return bool(words) and not _acknowledgement().sub("", _unstretched(words)).strip()


def _names_a_time(said: str, words: str) -> bool:
    before, after = _any_of(phrases.BEFORE_A_TIME).pattern, _any_of(phrases.AFTER_A_TIME).pattern
    return bool(re.search(r"\d[:h]\d\d", said) or re.search(rf"{before} \d\d?\b|\d {after}", words))


def _is_light(said: str, words: str) -> bool:
    """Every clause is a remark, so that "lovely day, book a table" is not put off."""
    if not _any_of(phrases.PLEASANT).search(words):
        return False
    for sentence in re.split(r"[,.;:!…\n，。；：！–—(]| - ", said):
        for clause in map(str.strip, _any_of(phrases.JOINERS).split(_words(sentence))):
            if not clause or _acknowledges(clause):
                continue
            opening = _any_of(phrases.REMARKS).match(clause)
            if not opening or len(clause.split()) > _LONGEST_REMARK:
                return False
            if _any_of(phrases.WANTS).search(clause, opening.end()):
                return False
    return True


def _words(text: str) -> str:
    """Bare lower-case words with a space between them. A number or a Chinese character is one word."""
    letters = unicodedata.normalize("NFKD", re.sub("['’`´]", "", text).casefold())
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    return " ".join(re.findall(r"[一-鿿]|\d+|[^\W\d一-鿿]+", bare))


def _unstretched(words: str) -> str:
    """Makes "thaaanks" and "thanks" the same."""
    return re.sub(r"(\w)\1+", r"\1", words)


@cache
def _acknowledgement() -> re.Pattern[str]:
    return _any_of(_unstretched(phrases.ACKNOWLEDGEMENTS))


@cache
def _any_of(listed: str) -> re.Pattern[str]:
    choices = [_words(each) + (r"\w*" if each.strip().endswith("*") else "") for each in listed.split(",")]
    return re.compile(rf"\b(?:{'|'.join(sorted(choices, key=len, reverse=True))})\b")
