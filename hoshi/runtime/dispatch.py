"""Running commands and button presses. None of them needs a model."""

import inspect
import logging
import re
from collections.abc import Awaitable, Sequence
from functools import partial
from typing import NamedTuple

from hoshi.core.chats import Message
from hoshi.core.errors import Refused, StoreError
from hoshi.core.events import Pressed
from hoshi.core.posts import Post
from hoshi.house import House
from hoshi.house.features import Feature, Result, Scope, Tap
from hoshi.house.receipts import post_with_receipts
from hoshi.house.toolbox import with_undo
from hoshi.runtime.gestures import attempt
from hoshi.runtime.tasks import Tasks, commit

log = logging.getLogger(__name__)

_COMMAND = re.compile(r"\s*/([A-Za-z0-9_]+)(@\w+)?(?:\s+(.*))?", re.DOTALL)
_SLIPS = {"lists": "list", "reminder": "remind", "remindme": "remind", "setting": "settings"}


class Parsed(NamedTuple):
    name: str = ""  # empty if the text is no command
    argument: str = ""
    names_the_bot: bool = False


def parse_command(text: str) -> Parsed:
    match = _COMMAND.fullmatch(text)
    if match is None:
        return Parsed()
    name = match[1].lower()
    return Parsed(_SLIPS.get(name, name), (match[3] or "").strip(), bool(match[2]))


def _apology(scope: Scope, error: Exception) -> str:
    if isinstance(error, Refused):
        return scope.words(error.key, **error.values)
    if isinstance(error, StoreError):
        raise error
    log.error("A command or button failed.", exc_info=error)
    return scope.words("core.went_wrong")


class Dispatch:
    def __init__(self, house: House, tasks: Tasks, features: Sequence[Feature]) -> None:
        self._house = house
        self._store = house.store
        self._tasks = tasks
        self.commands = {name: run for feature in features for name, run in feature.commands.items()}
        self._rerun_on_edit = {name for feature in features for name in feature.rerun_on_edit}
        self._buttons = {verb: run for feature in features for verb, run in feature.buttons.items()}

    def reruns_on_edit(self, text: str) -> bool:
        return parse_command(text).name in self._rerun_on_edit

    def command(self, message: Message) -> None:
        name, argument, _ = parse_command(message.text)
        scope = self._house.scope(message)
        run = self.commands.get(name, self._unknown)
        try:
            with self._store.atomic():
                answer = with_undo(self._house, scope, partial(run, scope, argument))
        except Exception as error:
            answer = Post(_apology(scope, error))
        if inspect.isawaitable(answer):
            self._store.after_commit(lambda: self._tasks.spawn(self._await_command(scope, answer)))
        else:
            self._answer(scope, answer)

    def press(self, scope: Scope, press: Pressed) -> None:
        verb, _, argument = press.action.partition(":")
        try:
            with self._store.atomic():
                tap = self._buttons.get(verb, self._gone)(scope, argument)
        except Exception as error:
            tap = Tap(_apology(scope, error))
        if inspect.isawaitable(tap):
            self._store.after_commit(lambda: self._tasks.spawn(self._await_press(scope, press, tap)))
        else:
            self._tapped(scope, press, tap)

    async def _await_command(self, scope: Scope, answer: Awaitable[Post]) -> None:
        try:
            post = await answer
        except Exception as error:
            post = Post(_apology(scope, error))
        await commit(self._store, partial(self._answer, scope, post))

    async def _await_press(self, scope: Scope, press: Pressed, answer: Awaitable[Tap]) -> None:
        try:
            tap = await answer
        except Exception as error:
            tap = Tap(_apology(scope, error))
        await commit(self._store, partial(self._tapped, scope, press, tap))

    def _answer(self, scope: Scope, answer: Post | Result) -> None:
        if not self._store.messages.count(id=scope.message.id):
            return
        # A command can carry a password, so its text is kept only where an edit must be compared with it.
        text = scope.message.text if self.reruns_on_edit(scope.message.text) else ""
        self._store.messages.set(scope.message.id, pending=False, text=text)
        if isinstance(answer, Result):
            post_with_receipts(self._house, scope, Post(), answer.receipts)
        elif answer != Post():
            self._house.reply(scope.message, answer)

    def _tapped(self, scope: Scope, press: Pressed, tap: Tap) -> None:
        answer = self._house.channel.answer_press
        self._store.after_commit(lambda: self._tasks.spawn(attempt(answer, press.press_id, tap.toast)))
        if not self._store.messages.count(id=scope.message.id):
            return
        if tap.post:
            self._house.edit(scope.message, tap.post)
        elif tap.buttons is not None:
            self._house.set_buttons(scope.message, tap.buttons)
        elif tap.spent:
            rows = (tuple(button for button in row if button.action != press.action) for row in press.buttons)
            self._house.set_buttons(scope.message, tuple(row for row in rows if row))

    def _unknown(self, scope: Scope, argument: str) -> Post:
        raise Refused("core.unknown_command")

    def _gone(self, scope: Scope, argument: str) -> Tap:
        raise Refused("core.gone")
