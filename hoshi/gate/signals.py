"""Weighing the reasons to speak against the reasons for silence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from hoshi.core.chats import Role
from hoshi.core.decisions import Answers, Scene

SPEAK_ABOVE = 0.55
REACT_FROM = 0.35
VOLUNTEER_MEMORY = timedelta(hours=2)

# Positive weights push towards speaking, negative ones towards silence.
WEIGHTS = {
    "addressed": 5.0,
    "open_question": 5.0,
    "can_add": 3.5,
    "own_thread": 1.5,
    "long_quiet": 1.0,
    "good_news": 3.5,
    "not_addressed": -4.0,
    "answered": -8.0,
    "intrudes": -8.0,
    "bots_dominate": -4.0,
    "fast_chat": -1.5,
    "spoke_recently": -1.5,
    "talked_a_lot": -5.0,
    "no_person": -10.0,
}
# These two alone decide a request, so tuning may not touch them.
FIXED = frozenset({"addressed", "not_addressed"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Room:
    """What the code knows of the conversation, each from 0 to 1."""

    own_thread: float = 0.0
    long_quiet: float = 0.0
    bots_dominate: float = 0.0
    fast_chat: float = 0.0
    spoke_recently: float = 0.0
    talked_a_lot: float = 0.0
    no_person: float = 0.0


@dataclass(frozen=True, slots=True)
class Weighing:
    score: float  # force for speaking, over total force
    forces: dict[str, float]


def awaits_answer(scene: Scene, since: datetime | None = None) -> bool:
    """Whether the last thing that Hoshi said was a question, not long ago."""
    own = next((message for message in reversed(scene.earlier) if message.role is Role.HOSHI), None)
    if own is None or scene.message.at - own.at > timedelta(hours=1) or (since and own.at < since):
        return False
    return "?" in own.text or "？" in own.text


def follows_hoshi(scene: Scene) -> bool:
    last = scene.earlier[-1] if scene.earlier else None
    return bool(last and last.role is Role.HOSHI and scene.message.at - last.at < timedelta(minutes=2))


def read_room(scene: Scene, volunteered: Sequence[datetime]) -> Room:
    now = scene.message.at
    ages = [(now - message.at).total_seconds() for message in scene.earlier]
    roles = [message.role for message in scene.earlier]
    own = [age for age, role in zip(ages, roles, strict=True) if role is Role.HOSHI]
    machines = 1 - roles.count(Role.PERSON) / len(roles) if len(roles) >= 4 else 0
    return Room(
        own_thread=_share(1 - own[-1] / 600) if Role.HOSHI in roles[-2:] else 0,
        long_quiet=_share(ages[-1] / 1800) if ages else 1,
        bots_dominate=_share((machines - 0.5) / 0.3),
        fast_chat=_share((sum(age < 60 for age in ages) - 3) / 6),
        spoke_recently=_share(1 - own[-1] / 180) if own else 0,
        talked_a_lot=_share(sum(_share(1 - (now - at) / VOLUNTEER_MEMORY) for at in volunteered) / 4),
        no_person=scene.message.role is Role.BOT,
    )


def weigh(answers: Answers, room: Room, multipliers: Mapping[str, float]) -> Weighing:
    """Pressure to be quiet counts only as far as the message may not be for Hoshi.

    From `for_hoshi` 0.5 up there is none, and 5 × 0.5 against 4 × 0.5 already clears the line.
    """
    doubt = _share(1 - 2 * answers.for_hoshi)
    opening = answers.open_request * answers.can_help
    strengths = {
        "addressed": answers.for_hoshi,
        "open_question": opening,
        "can_add": answers.can_help,
        "own_thread": room.own_thread * opening,
        "long_quiet": room.long_quiet * opening,
        "good_news": answers.good_news * (1 - answers.can_help),
        "not_addressed": 1 - answers.for_hoshi,
        "answered": answers.answered * doubt,
        "intrudes": answers.intrudes * doubt,
        "bots_dominate": room.bots_dominate * doubt,
        "fast_chat": room.fast_chat * doubt,
        "spoke_recently": room.spoke_recently * doubt,
        "talked_a_lot": room.talked_a_lot * doubt,
        "no_person": room.no_person * doubt,
    }
    forces = {
        signal: strength * WEIGHTS[signal] * (1 if signal in FIXED else multipliers.get(signal, 1))
        for signal, strength in strengths.items()
        if strength > 0
    }
    speaking = sum(force for force in forces.values() if force > 0)
    return Weighing(speaking / sum(map(abs, forces.values())), forces)


def _share(value: float) -> float:
    return min(1.0, max(0.0, value))
