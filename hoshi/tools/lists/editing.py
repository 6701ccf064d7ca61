"""Reading and changing lists. An edit is worked out whole before any of it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Any

from hoshi.agent.lines import quoted
from hoshi.core.chats import Chat
from hoshi.core.errors import Refused
from hoshi.core.posts import Button
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house import House
from hoshi.house.features import Preview, Result, Scope
from hoshi.store.lists import Item
from hoshi.tools.lists.names import existing, in_words, new_name
from hoshi.tools.texts import distinct, plain
from prompts import say

MAX_LISTS = 30
MAX_ITEMS = 300  # on one list, ticked ones included
MAX_TEXT = 300
MAX_NAME = 40
FREE_REMOVALS = 3  # tidying a list is not a bulk deletion
_NAMED = 25


class Verb(StrEnum):
    ADDED = "added"
    THERE = "there"
    UPDATED = "updated"
    TICKED = "ticked"
    UNTICKED = "unticked"
    REMOVED = "removed"


@dataclass
class Edit:
    chat: Chat
    name: str
    steps: list[tuple[Verb, Item]] = field(default_factory=list)  # each item as it will be
    unmatched: list[str] = field(default_factory=list)


class Editor:
    def __init__(self, house: House) -> None:
        self._house = house
        self._items = house.store.items

    def edit_list(
        self,
        scope: Scope,
        list: str = "",
        add: Sequence[str] = (),
        tick: Sequence[str] = (),
        untick: Sequence[str] = (),
        remove: Sequence[str] = (),
        person: str = "",
        due: date | None = None,
        group: str = "",
    ) -> Result:
        return self.apply(scope, self.work_out(scope, list, add, tick, untick, remove, person, due, group))

    def show_list(self, scope: Scope, list: str = "", group: str = "") -> Result:
        return Result(self._for_model(self._house.chat_named(scope, group), list))

    def preview(self, scope: Scope, **arguments: Any) -> Preview:
        edit = self.work_out(scope, **arguments)
        removals = sum(verb is Verb.REMOVED for verb, _ in edit.steps)
        text = _summary(scope, edit, "offer_") or scope.words("lists.nothing")
        return Preview(text, removals if removals > FREE_REMOVALS else 0)

    def context(self, scope: Scope) -> str:
        return self._overview(scope.chat) if self._items.count(chat=scope.chat.id) else ""

    def work_out(
        self,
        scope: Scope,
        list: str = "",
        add: Sequence[str] = (),
        tick: Sequence[str] = (),
        untick: Sequence[str] = (),
        remove: Sequence[str] = (),
        person: str = "",
        due: date | None = None,
        group: str = "",
    ) -> Edit:
        chat = self._house.chat_named(scope, group)
        if chat.id != scope.chat.id and (tick or untick or remove):
            raise Refused("lists.add_only")
        if len(add) + len(tick) + len(untick) + len(remove) > MAX_ITEMS:
            raise Refused("lists.full", limit=MAX_ITEMS)
        if max(len(list), len(person)) > MAX_NAME or any(len(text) > MAX_TEXT for text in add):
            raise Refused("lists.too_long", item=MAX_TEXT, name=MAX_NAME)
        names = self._items.lists(chat.id)
        wanted = list or (scope.words("lists.to_do") if add and (person or due) else "")
        edit = Edit(chat, existing(wanted, names) or new_name(scope, wanted))
        by_text = {plain(item.text): item for item in self._items.where(chat=chat.id, list=edit.name)}
        size = self._items.count(chat=chat.id, list=edit.name)

        removed = set()
        for verb, mentions in ((Verb.REMOVED, remove), (Verb.TICKED, tick), (Verb.UNTICKED, untick)):
            for mention in dict.fromkeys(mentions):
                item = by_text.get(plain(mention)) or self._numbered(chat, mention)
                if item is None:
                    edit.unmatched.append(mention)
                elif item.id not in removed:
                    done = item.done if verb is Verb.REMOVED else verb is Verb.TICKED
                    edit.steps.append((verb, replace(item, done=done)))
                    if verb is Verb.REMOVED:
                        removed.add(item.id)
                        size -= item.list == edit.name

        for key, text in distinct(add).items():
            old = by_text.get(key)
            if old is None or old.id in removed:
                size += 1
                old = None
            new = old or Item(chat=chat.id, person=scope.person.id, list=edit.name, text=text)
            new = replace(new, done=False, assignee=person.strip() or new.assignee, due=due or new.due)
            verb = Verb.ADDED if old is None or old.done else Verb.THERE if new == old else Verb.UPDATED
            edit.steps.append((verb, new))
        if add and size > MAX_ITEMS:
            raise Refused("lists.full", limit=MAX_ITEMS)
        if add and edit.name not in names and len(names) >= MAX_LISTS:
            raise Refused("lists.too_many", limit=MAX_LISTS)
        return edit

    def apply(self, scope: Scope, edit: Edit) -> Result:
        stored = []
        for verb, item in edit.steps:
            if verb is Verb.REMOVED:
                self._items.delete(item.id)
            elif item.id:
                self._items.set(item.id, done=item.done, assignee=item.assignee, due=item.due)
            else:
                item = self._items.add(item)
            stored.append((verb, self._items.get(item.id) or item))
        lines = [
            say("results/lists.step", verb=verb, list=quoted(item.list), item=_line(item))
            for verb, item in stored
        ]
        if edit.unmatched or not stored:
            if edit.unmatched:
                lines.append(say("results/lists.unmatched", texts=", ".join(map(quoted, edit.unmatched))))
            lines.append(self._for_model(edit.chat, edit.name))
        if not stored:
            return Result("\n".join(lines))
        left = (
            self._items.find(chat=scope.chat.id, list=stored[0][1].list)
            if edit.chat.id == scope.chat.id
            else None
        )
        buttons = ((Button(scope.words("lists.open"), f"list_open:{left.id}"),),) if left else ()
        receipt = Receipt(_summary(scope, replace(edit, steps=stored)), buttons=buttons)
        return Result("\n".join(lines), (receipt,))

    def _numbered(self, chat: Chat, mention: str) -> Item | None:
        digits = mention.strip().removeprefix("#")
        return (
            self._items.find(id=int(digits), chat=chat.id)
            if digits.isdecimal() and len(digits) < 18
            else None
        )

    def _overview(self, chat: Chat) -> str:
        lists = (f"{quoted(name)} ({count})" for name, count in self._items.lists(chat.id).items())
        return say("results/lists.overview", lists=", ".join(lists) or "-")

    def _for_model(self, chat: Chat, name: str) -> str:
        known = existing(name, self._items.lists(chat.id))
        if known is None:
            return f"{say('results/lists.empty')}\n{self._overview(chat)}"
        items = self._items.where(chat=chat.id, list=known)
        return "\n".join((say("results/lists.heading", list=quoted(known)), *map(_line, items)))


def _line(item: Item) -> str:
    line = say(
        "results/lists.ticked" if item.done else "results/lists.open", id=item.id, text=quoted(item.text)
    )
    if item.assignee:
        line += " " + say("results/lists.for", person=quoted(item.assignee))
    return line + (" " + say("results/lists.due", day=item.due) if item.due else "")


def _summary(scope: Scope, edit: Edit, mood: str = "") -> str:
    grouped: dict[tuple[Verb, str], list[Item]] = {}
    for verb, item in edit.steps:
        grouped.setdefault((verb, item.list), []).append(item)
    lines = []
    for (verb, name), items in grouped.items():
        texts = ", ".join(in_words(scope, item) for item in items[:_NAMED])
        if len(items) > _NAMED:
            texts += scope.words("lists.and_more", count=len(items) - _NAMED)
        where = name if edit.chat.id == scope.chat.id else f"{name} ({clip(edit.chat.title, 40)})"
        lines.append(scope.words(f"lists.{mood}{verb}", list=where, items=texts))
    return "\n".join(lines)
