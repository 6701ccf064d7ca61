"""/mode and /pace: how much Hoshi joins in, and how promptly."""

from enum import StrEnum
from functools import partial

from hoshi.core.chats import Mode, Pace
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import LANGUAGES, Words
from hoshi.core.work import Fate, TurnKind
from hoshi.gate.text import fold
from hoshi.house import House
from hoshi.house.features import Feature, Scope, Tap

_DIALS: dict[str, type[StrEnum]] = {"mode": Mode, "pace": Pace}


def feature(house: House) -> Feature:
    def press(dial: str, scope: Scope, argument: str) -> Tap:
        return Tap(post=_turn(house, dial, scope, argument))

    return Feature(
        commands={dial: partial(_turn, house, dial) for dial in _DIALS},
        buttons={dial: partial(press, dial) for dial in _DIALS},
    )


def _turn(house: House, dial: str, scope: Scope, argument: str) -> Post:
    words, current = scope.words, getattr(scope.chat, dial)
    chosen = next((option for option in _DIALS[dial] if fold(argument) in _spellings(dial, option)), None)
    if chosen is None:
        lines = (f"{words(f'{dial}.{option}')}: {words(f'{dial}.{option}_means')}" for option in _DIALS[dial])
        title = words(f"{dial}.title", setting=words(f"{dial}.{current}"))
        unknown = [words(f"{dial}.unknown")] if argument else []
        return Post("\n".join((*unknown, *lines)), title, buttons=(_buttons(words, dial, current),))
    if dial == "mode":
        _change_mode(house, scope, Mode(chosen))
    else:
        house.store.chats.update(scope.chat, pace=chosen)
    changed = words(f"{dial}.changed", name=scope.person.name, setting=words(f"{dial}.{chosen}").lower())
    return Post(f"{changed} {words(f'{dial}.{chosen}_means')}", buttons=(_buttons(words, dial, chosen),))


def _change_mode(house: House, scope: Scope, mode: Mode) -> None:
    if scope.chat.mode_for_admins and not house.is_admin(scope):
        raise Refused("core.admins_only")
    house.store.chats.update(scope.chat, mode=mode, hushed_until=None)
    if mode is not scope.chat.mode:
        # Changing the mode back must not revive what was about to be volunteered.
        for request in house.store.requests.open_in(scope.chat.id):
            if request.turn is TurnKind.VOLUNTEERED:
                house.store.requests.update(request, fate=Fate.LEFT_ALONE)


def _spellings(dial: str, option: StrEnum) -> set[str]:
    return {option, *(fold(Words(language)(f"{dial}.{option}")) for language in LANGUAGES)}


def _buttons(words: Words, dial: str, current: StrEnum) -> tuple[Button, ...]:
    return tuple(
        Button(f"{'● ' * (option is current)}{words(f'{dial}.{option}')}", f"{dial}:{option}")
        for option in _DIALS[dial]
    )
