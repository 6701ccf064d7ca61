"""/settings: a chat's zone, language, quiet hours, morning brief, and what tuning has learnt."""

import re
from collections.abc import Callable
from datetime import time
from functools import partial

from hoshi.config import zone_named
from hoshi.core.chats import Chat
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import Words
from hoshi.gate.text import fold
from hoshi.house import House
from hoshi.house.features import Feature, Scope, Tap
from hoshi.pacing import QuietHours

Changes = dict[str, object]
_OFF = ("off", "no", "none")
_OTHER_NAMES = {
    "timezone": "zone",
    "zona": "zone",
    "idioma": "language",
    "silencio": "quiet",
    "resumen": "brief",
    "modo": "mode",
    "ajuste": "tuning",
}
_LANGUAGES = {
    "en": "en",
    "english": "en",
    "ingles": "en",
    "es": "es",
    "spanish": "es",
    "espanol": "es",
    "auto": None,
}


def _clock_time(text: str) -> str:
    match = re.fullmatch(r"(\d{1,2})(?:[:.](\d\d))?\s*(am|pm)?", text)
    if match is None or (match[3] and not 1 <= int(match[1]) <= 12):
        raise ValueError(text)
    hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
    return f"{time(hour, int(match[2] or 0)):%H:%M}"


_TUNING: dict[str, Changes] = {
    "on": {"tuning": True},
    "off": {"tuning": False, "multipliers": {}},
    "reset": {"multipliers": {}},
}
READERS: dict[str, Callable[[str], Changes]] = {
    "zone": lambda text: {"zone": zone_named(text).key},
    "language": lambda text: {"language": _LANGUAGES[text]},
    "quiet": lambda text: {"quiet_hours": None if text in _OFF else str(QuietHours.parse(text))},
    "brief": lambda text: {"brief_at": None if text in _OFF else _clock_time(text)},
    "mode": lambda text: {"mode_for_admins": {"admins": True, "anyone": False, "todos": False}[text]},
    "tuning": _TUNING.__getitem__,
}


def feature(house: House) -> Feature:
    return Feature(
        commands={"settings": partial(_settings, house)},
        buttons={"settings": lambda scope, argument: Tap(post=_settings(house, scope, argument))},
    )


def _settings(house: House, scope: Scope, argument: str) -> Post:
    if not argument:
        return _overview(house, scope.chat, scope.words)
    name, _, value = " ".join(fold(argument).split()).partition(" ")
    name = _OTHER_NAMES.get(name, name)
    if name not in READERS:
        raise Refused("settings.usage")
    if name == "mode" and not house.is_admin(scope):
        raise Refused("core.admins_only")
    try:
        changes = READERS[name](value)
    except (ValueError, KeyError):
        raise Refused(f"settings.bad_{name}") from None
    chat = house.store.chats.update(scope.chat, **changes)
    house.reschedule(chat)
    return _overview(house, chat, scope.words, footer=scope.words("settings.changed", name=scope.person.name))


def _overview(house: House, chat: Chat, words: Words, footer: str = "") -> Post:
    off = words("settings.off")
    local = house.clock.now().astimezone(house.zone(chat))
    lines = [
        words("settings.zone", zone=house.zone(chat).key, time=words.time(local)),
        words("settings.language", language=words(f"settings.language_{chat.language or 'auto'}")),
        words("settings.quiet", hours=chat.quiet_hours or off),
        words("settings.brief", time=chat.brief_at or off),
    ]
    buttons = []
    if not chat.private:
        who, other = ("admins", "anyone") if chat.mode_for_admins else ("anyone", "admins")
        tuning, switch = ("on", "off") if chat.tuning else ("off", "on")
        lines += [words(f"settings.mode_{who}"), words("settings.tuning", state=words(f"settings.{tuning}"))]
        lines += [
            f"  • {words(f'why.{signal}')} ×{factor:.2f}"
            for signal, factor in sorted(chat.multipliers.items())
        ]
        choices = [f"mode {other}", f"tuning {switch}", *(["tuning reset"] if chat.multipliers else [])]
        buttons = [
            (Button(words(f"settings.set_{choice.replace(' ', '_')}"), f"settings:{choice}"),)
            for choice in choices
        ]
    text = "\n".join((*lines, "", footer or words("settings.usage")))
    return Post(text, words("settings.title"), buttons=tuple(buttons))
