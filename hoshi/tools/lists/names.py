"""Which list a name means, and an item in words."""

import re
from collections.abc import Iterable

from hoshi.core.words import clip
from hoshi.house.features import Scope
from hoshi.store.lists import Item
from hoshi.tools.texts import plain

_SHOPPING = "shopping"
_SAME_LIST = {
    **dict.fromkeys(("", "groceries", "grocery", "compra", "compras", "super"), _SHOPPING),
    **dict.fromkeys(("supermercado", "mandado"), _SHOPPING),
    **dict.fromkeys(("to-do", "to do", "todos", "to-dos", "tasks", "tareas", "pendientes"), "todo"),
}


def without_list(name: str) -> str:
    """The camping of "our camping list" and of "la lista de camping"."""
    around = r"(?i)^(?:(?:the|my|our|la|mi) )?(?:lista del? (?:la |las |los )?)?| list$"
    bare = re.sub(around, "", " ".join(name.split()).rstrip(".!"))
    return "" if plain(bare) in ("list", "lista") else bare


def says_list(name: str) -> bool:
    return bool(re.fullmatch(r"(?:the|my|our) (?:\S+ ){0,2}list|(?:la|mi) lista(?: de.*)?", plain(name)))


def is_usual(name: str) -> bool:
    """The shopping or the to-do list, which people name before it exists."""
    return _key(name) in _SAME_LIST.values()


def _key(name: str) -> str:
    bare = plain(without_list(name))
    return _SAME_LIST.get(bare, bare)


def existing(name: str, names: Iterable[str]) -> str | None:
    """The list that already goes by this name, in either language. No name means the shopping list."""
    key = _key(name)
    return next((known for known in names if _key(known) == key), None)


def new_name(scope: Scope, name: str) -> str:
    return " ".join(name.split()) or scope.words("lists.default")


def in_words(scope: Scope, item: Item, limit: int = 80) -> str:
    due = scope.words.day(item.due, year=item.due.year != scope.now.year) if item.due else ""
    details = "; ".join(filter(None, (item.assignee, due)))
    return clip(item.text, limit) + (f" ({details})" if details else "")
