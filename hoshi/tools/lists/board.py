"""A list as one message whose buttons tick it, and the /list command."""

import re
from typing import Any

from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import clip
from hoshi.house import House
from hoshi.house.features import Result, Scope, Tap
from hoshi.store.lists import Item
from hoshi.tools.lists.editing import Edit, Editor, Verb
from hoshi.tools.lists.names import existing, in_words, new_name
from hoshi.tools.lists.orders import Order, read_order
from hoshi.tools.pages import Page, confirm, in_rows, numbers
from hoshi.tools.texts import plain

PAGE = 24
_EVERYTHING = ("all", "everything", "todo", "todas")


class Board:
    def __init__(self, house: House, editor: Editor) -> None:
        self._house = house
        self._items = house.store.items
        self._editor = editor

    def command(self, scope: Scope, words: str) -> Post | Result:
        lists = self._items.lists(scope.chat.id)
        order = read_order(words.strip(), lists)
        if order.verb not in ("show", "clear"):
            return self._edit(scope, order)
        name = existing(order.list, lists)
        if name is None and plain(order.list) in ("", *_EVERYTHING) and order.verb == "show" and lists:
            name = existing("", lists) or next(iter(lists))  # its page names the others
        if name is None:
            return self._nothing_there(scope, order.list)
        if order.verb == "show":
            return self._page(scope, name, 0)
        if not self._items.count(chat=scope.chat.id, list=name, done=True):
            raise Refused("lists.none_ticked", list=name)
        return self._clear(scope, name)

    # A button names its list by one of the items, since a name may not fit in it.

    def tick(self, scope: Scope, argument: str) -> Tap:
        """The button says what to make of the item, so two people tapping at once agree."""
        id, done, page = numbers(argument, 3)
        item = self._own(scope, id)
        self._items.set(id, done=bool(done))
        return Tap(post=self._page(scope, item.list, page))

    def turn(self, scope: Scope, argument: str) -> Tap:
        id, page = numbers(argument, 2)
        return Tap(post=self._page(scope, self._own(scope, id).list, page))

    def open(self, scope: Scope, argument: str) -> Tap:
        item = self._own(scope, *numbers(argument, 1))
        self._house.post(scope.place, self._page(scope, item.list, 0))
        return Tap()

    def clear(self, scope: Scope, argument: str) -> Tap:
        name = self._own(scope, *numbers(argument, 1)).list
        confirm(self._house, scope, lambda: self._clear(scope, name))
        return Tap(post=self._page(scope, name, 0))

    def _clear(self, scope: Scope, name: str) -> Result:
        steps = [(Verb.REMOVED, item) for item in self._items.where(chat=scope.chat.id, list=name, done=True)]
        return self._editor.apply(scope, Edit(scope.chat, name, steps))

    def _edit(self, scope: Scope, order: Order) -> Post | Result:
        if not order.texts:
            return Post(scope.words("lists.usage"))
        mentions = order.texts if order.verb == "add" else self._ids(scope, order)
        arguments: dict[str, Any] = {order.verb: mentions}
        return self._editor.apply(scope, self._editor.work_out(scope, order.list, **arguments))

    def _ids(self, scope: Scope, order: Order) -> tuple[str, ...]:
        """With no list named, an item that is not on the shopping list may be on another."""
        lists = self._items.lists(scope.chat.id)
        name = existing(order.list, lists)
        items = self._items.where(chat=scope.chat.id, list=name) if name else []
        anywhere = items if order.list else self._items.where(chat=scope.chat.id)
        found = {text: _meant(text, items, anywhere) for text in order.texts}
        if missing := [text for text, meant in found.items() if not meant]:
            where = name or new_name(scope, clip(order.list, 40))
            raise Refused("lists.not_on_it", list=where, items=clip(", ".join(missing), 200))
        return tuple(f"#{item.id}" for meant in found.values() for item in meant)

    def _own(self, scope: Scope, id: int) -> Item:
        item = self._items.find(id=id, chat=scope.chat.id)
        if item is None:
            raise Refused("lists.stale")
        return item

    def _page(self, scope: Scope, name: str, number: int) -> Post:
        items = self._items.where(chat=scope.chat.id, list=name)
        if not items:
            return self._nothing_there(scope, name)
        page = Page(number, PAGE, len(items))
        lines, buttons = [], []
        for item in items[page.start : page.start + PAGE]:
            box = "✅" if item.done else "⬜"
            lines.append(f"{box} {in_words(scope, item)}")
            buttons.append(
                Button(f"{box} {clip(item.text, 24)}", f"tick:{item.id}:{not item.done:d}:{page.number}")
            )
        keyboard = in_rows(buttons, 2) + page.arrows(f"list:{items[0].id}")
        if ticked := [item for item in items if item.done]:
            keyboard += (
                (Button(scope.words("lists.clear", count=len(ticked)), f"list_clear:{ticked[0].id}"),),
            )
        if others := self._others(scope, name):
            lines += ["", others]
        return Post("\n".join(lines), name[:1].upper() + name[1:], buttons=keyboard)

    def _nothing_there(self, scope: Scope, name: str) -> Post:
        empty = scope.words("lists.empty", list=clip(name, 40) or scope.words("lists.default"))
        return Post("\n".join(filter(None, (empty, self._others(scope, name), scope.words("lists.usage")))))

    def _others(self, scope: Scope, name: str) -> str:
        lists = [
            f"{other} ({count})" for other, count in self._items.lists(scope.chat.id).items() if other != name
        ]
        return scope.words("lists.others", lists=clip(", ".join(lists), 300)) if lists else ""


def _meant(text: str, items: list[Item], anywhere: list[Item]) -> list[Item]:
    """The one item with this text or, failing that, with these words in it."""
    wanted = plain(text)
    exact = [item for item in items if plain(item.text) == wanted]
    if exact or wanted in _EVERYTHING:
        return exact or items
    found = [item for item in anywhere if plain(item.text) == wanted]
    if not found and not wanted.isdecimal():  # "tick 2" does not mean "2 lemons"
        within = re.compile(rf"(?<!\w){re.escape(wanted)}(?:e?s)?(?!\w)")
        found = [item for item in items if within.search(plain(item.text))]
    return found if len(found) == 1 else []
