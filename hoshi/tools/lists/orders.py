"""What the words after /list ask for."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from hoshi.tools.lists.names import existing, is_usual, says_list, without_list
from hoshi.tools.texts import plain


def _by_word(verbs: dict[str, str]) -> dict[str, str]:
    return {word: verb for verb, words in verbs.items() for word in words.split()}


_VERBS = _by_word(
    {
        "add": "add anade anadir agrega agregar pon apunta",
        "tick": "tick tacha tachar marca marcar",
        "untick": "untick uncheck desmarca desmarcar",
        "remove": "remove delete quita quitar borra borrar",
    }
)
# These are also words in the names of lists ("to buy"), so they count only where no list is so called.
_LOOSE_VERBS = _by_word(
    {
        "add": "+ buy need put comprar falta faltan",
        "tick": "done got bought check hecho compre",
        "remove": "- del rm",
        "clear": "clear limpia limpiar",
        "show": "show view see open ver muestra mostrar",
    }
)
_NAME_WORDS = 5
# The comma of "1,5 kg" separates nothing.
_SEPARATOR = r"(?i)(?:[;\n，、]|(?<!\d),|,(?!\d))(?:\s*(?:and|y)\s)?"
_TO, _FROM = "to|on|onto|a|al|en", "from|off|on|in|de|del|en"


@dataclass(frozen=True, slots=True)
class Order:
    verb: str
    list: str
    texts: tuple[str, ...] = ()


def read_order(words: str, lists: Collection[str]) -> Order:
    """As in "camping add torch", "add torch to camping" and "add to camping: torch"."""
    if existing(words, lists):
        return Order("show", words)
    opening = list(re.finditer(r"\S+", words))[: _NAME_WORDS + 1]
    for verbs in (_VERBS, _LOOSE_VERBS):
        for word in opening:
            name, rest = words[: word.start()].strip(" :"), words[word.end() :].strip()
            verb = verbs.get(plain(word[0]).rstrip(":"))
            if not verb or (verbs is _LOOSE_VERBS and name and not existing(name, lists)):
                continue
            if verb in ("show", "clear"):
                return Order(verb, name or rest)
            if not name:
                name, rest = _named_within(rest, _TO if verb == "add" else _FROM, lists)
            return Order(verb, name, _texts(rest))
    name, colon, rest = words.partition(":")
    if colon and _texts(rest) and _is_a_list(name, lists):
        return Order("add", without_list(name), _texts(rest))
    return Order("show", words)


def _texts(words: str) -> tuple[str, ...]:
    return tuple(text.strip() for text in re.split(_SEPARATOR, words) if plain(text))


def _is_a_list(name: str, lists: Collection[str]) -> bool:
    return bool(name.strip()) and bool(says_list(name) or is_usual(name) or existing(name, lists))


def _named_within(words: str, joints: str, lists: Collection[str]) -> tuple[str, str]:
    """The list and the rest. Only what is plainly a list counts, so "tickets to Rome" stays whole."""
    found = re.match(rf"(?is)(?:{joints})\s+([^:\n]+)[:\n](.+)", words)
    if found and _is_a_list(found[1], lists):
        return without_list(found[1]), found[2]
    for joint in re.finditer(rf"(?i)\s(?:{joints})(?=\s([^,;\n]{{1,60}})$)", words):
        if _is_a_list(joint[1], lists):
            return without_list(joint[1]), words[: joint.start()]
    return "", words
