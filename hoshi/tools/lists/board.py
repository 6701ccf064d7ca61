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
from hoshi.tools.lists.names import existing, in_words
from hoshi.tools.pages import Page, confirm, in_rows, numbers
from hoshi.tools.texts import plain

PAGE = 24
_VERBS = {
    **dict.fromkeys(("add", "anade", "anadir", "agrega", "agregar", "pon", "apunta"), "add"),
    **dict.fromkeys(("tick", "tacha", "tachar", "marca", "marcar"), "tick"),
    **dict.fromkeys(("untick", "desmarca", "desmarcar"), "untick"),
    **dict.fromkeys(("remove", "delete", "quita", "quitar", "borra", "borrar"), "remove"),
}
_NAME_WORDS = 5
# The comma of "1,5 kg" separates nothing.
_SEPARATOR = r"[;\n，、]|(?<!\d),|,(?!\d)"


class Board:
    def __init__(self, house: House, editor: Editor) -> None:
        self._house = house
        self._items = house.store.items
        self._editor = editor

    def command(self, scope: Scope, words: str) -> Post | Result:
        for word in list(re.finditer(r"\S+", words))[: _NAME_WORDS + 1]:
            if verb := _VERBS.get(plain(word[0]).rstrip(":")):
                return self._edit(scope, words[: word.start()].strip(), verb, words[word.end() :])
        name = existing(words, self._items.lists(scope.chat.id))
        return self._page(scope, name, 0) if name else self._nothing_there(scope, words)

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
        steps = [(Verb.REMOVED, item) for item in self._items.where(chat=scope.chat.id, list=name, done=True)]
        confirm(self._house, scope, lambda: self._editor.apply(scope, Edit(scope.chat, name, steps)))
        return Tap(post=self._page(scope, name, 0))

    def _edit(self, scope: Scope, name: str, verb: str, rest: str) -> Post | Result:
        texts = [text.strip() for text in re.split(_SEPARATOR, rest) if plain(text)]
        if not texts:
            return Post(scope.words("lists.usage"))
        arguments: dict[str, Any] = {verb: texts}
        edit = self._editor.work_out(scope, name, **arguments)
        # People see no ids, so a number here can only be an item's text.
        unmatched = edit.unmatched + [
            text
            for text in texts
            if text.lstrip("#").isdecimal() and all(item.text != text for _, item in edit.steps)
        ]
        if unmatched:
            raise Refused(
                "lists.not_on_it", list=edit.name, items=clip(", ".join(dict.fromkeys(unmatched)), 200)
            )
        return self._editor.apply(scope, edit)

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
