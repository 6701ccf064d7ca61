"""The owner's own judgment of the decisions that Hoshi was unsure of, given in private with buttons."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime

from hoshi.core.chats import Chat, Message, Mode, Place
from hoshi.core.decisions import Action, Decision
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, File, Post
from hoshi.core.words import Words, clip
from hoshi.house import House
from hoshi.house.features import Scope, Tap
from hoshi.house.scenes import scene_of
from hoshi.stats.cases import eval_file
from hoshi.stats.week import WEEK
from hoshi.stats.wording import counted

EXPORT_WORDS = ("export", "exportar")
_EARLIER_SHOWN = 4


class Labels:
    """It keeps no state: a button holds its choice, the start of the week and the decision's id."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._store = house.store

    async def command(self, scope: Scope, argument: str) -> Post:
        groups = self._groups(scope)
        if argument.lower() in EXPORT_WORDS:
            return await self._export(scope.words, groups)
        if argument:
            raise Refused("stats.label_usage")
        since = scope.now - WEEK
        waiting = await self.waiting(groups, since, scope.now)
        if not waiting:
            raise Refused("stats.nothing_to_label")
        return self._card(scope.words, since, waiting)

    async def press(self, scope: Scope, argument: str) -> Tap:
        groups, words = self._groups(scope), scope.words
        try:
            choice, seconds, number = argument.split(":")
            since, id = datetime.fromtimestamp(int(seconds), UTC), int(number)
            label = None if choice in ("start", "skip", "back") else Action(choice)
        except (ValueError, OverflowError, OSError):
            raise Refused("core.gone") from None
        waiting = [later for later in await self.waiting(groups, since, scope.now) if later > id]
        decision = self._store.decisions.find(id=id)
        if decision is None or decision.chat not in (group.id for group in groups):
            return Tap("" if choice == "start" else words("core.gone"), self._card(words, since, waiting))
        if choice == "back":
            return Tap(post=self._card(words, since, [id, *waiting]))
        toast = ""
        if label:
            self._store.decisions.update(decision, label=label)
            toast = words("stats.agreed" if label is decision.action else "stats.disagreed")
        return Tap(toast, self._card(words, since, waiting, previous=id))

    async def waiting(self, groups: Sequence[Chat], start: datetime, end: datetime) -> list[int]:
        ids = []
        for group in groups:
            for found in self._store.decisions.to_label(group.id, start, end):
                ids += found
                await asyncio.sleep(0)
        return sorted(ids)

    def invite(self, group: Chat, count: int, since: datetime) -> None:
        """Point the owner to a group's uncertain decisions, if there are any that they may see."""
        owner = self._house.owner
        if not count or owner is None or group not in self._store.chats.groups_of(owner):
            return
        chat = self._house.private_chat(owner)
        if chat.mode is not Mode.OFF:
            words = self._house.words(chat, self._store.people.get(owner))
            text = counted("invitation", count, words, group=clip(group.title, 60))
            self._house.post(
                Place(chat.id), Post(text, buttons=((_button(words, "start", since),),), silent=True)
            )

    def _groups(self, scope: Scope) -> list[Chat]:
        """Running the bot gives no right to read a group that one is not in."""
        if not (scope.chat.private and scope.person.id == self._house.owner):
            raise Refused("core.owner_only")
        return self._store.chats.groups_of(scope.person.id)

    async def _export(self, words: Words, groups: Sequence[Chat]) -> Post:
        allowed = {group.id for group in groups}
        labelled = [decision for decision in self._store.decisions.labelled() if decision.chat in allowed]
        if not labelled:
            raise Refused("stats.no_labels")
        file = File("labels.jsonl", await eval_file(self._house, labelled))
        return Post(counted("exported", len(labelled), words), file=file)

    def _card(self, words: Words, since: datetime, waiting: Sequence[int], previous: int = 0) -> Post:
        """The first of those waiting. What Hoshi decided is not shown, so that it cannot sway the label."""
        back = (_button(words, "back", since, previous),) if previous else ()
        decision = next(filter(None, map(self._store.decisions.get, waiting)), None)
        if decision is None:
            return Post(words("stats.labelled"), buttons=(back,) if back else ())
        actions = [action for action in Action if decision.busy or action is not Action.STEER]
        choices = tuple(_button(words, action, since, decision.id) for action in actions)
        title = counted("left", len(waiting), words, group=clip(self._store.chats[decision.chat].title, 60))
        buttons = (choices, (*back, _button(words, "skip", since, decision.id)))
        return Post(self._excerpt(words, decision), title=title, buttons=buttons)

    def _excerpt(self, words: Words, decision: Decision) -> str:
        def line(message: Message, limit: int = 160) -> str:
            return f"{clip(message.name, 30)}: {clip(message.text, limit) or words('stats.no_text')}"

        scene = scene_of(self._house, self._store.messages[decision.id], decision.busy)
        judged = [f"👉 {line(scene.message, 600)}"]
        if scene.replied_to:
            judged.append(words("stats.in_reply", message=line(scene.replied_to)))
        if scene.busy:
            judged.append(words("stats.was_busy", job=clip(scene.busy, 100)))
        earlier = [line(message) for message in scene.earlier[-_EARLIER_SHOWN:]]
        return "\n\n".join(
            "\n".join(lines) for lines in (earlier, judged, [words("stats.question")]) if lines
        )


def _button(words: Words, choice: str, since: datetime, id: int = 0) -> Button:
    return Button(words(f"stats.button_{choice}"), f"label:{choice}:{int(since.timestamp())}:{id}")
