"""A stored reminder in words, for people and for the model."""

from zoneinfo import ZoneInfo

from babel.dates import get_day_names
from babel.lists import format_list

from hoshi.agent.lines import quoted
from hoshi.core.errors import Refused
from hoshi.core.words import Words, clip
from hoshi.house.features import Scope
from hoshi.store.reminders import Reminder
from prompts import say
from scheduler.phrases import Doubt, Unclear
from scheduler.planning import MAX_COUNT, MAX_YEARS
from scheduler.repeats import LAST, Repeat, Unit
from scheduler.zones import city

_WORKING_DAYS = (0, 1, 2, 3, 4)


def subject(reminder: Reminder) -> str:
    return f"reminder {reminder.id}"


def when(scope: Scope, reminder: Reminder) -> str:
    """Its next time in the chat's zone, then its own zone's time if that differs, and how it repeats."""
    words, schedule = scope.words, reminder.schedule
    due = reminder.due or schedule.latest(scope.now) or schedule.first
    here, there = due.astimezone(scope.zone), due.astimezone(ZoneInfo(schedule.zone))
    moment = words.moment(here, scope.now)
    if here.utcoffset() != there.utcoffset():
        moment += words("reminders.elsewhere", time=words.time(there), city=city(schedule.zone))
    parts = [moment]
    if repeat := schedule.repeat:
        parts.append(_repeat(words, repeat))
        if repeat.until:
            last = repeat.until.astimezone(there.tzinfo)
            day = words.day(last.date(), year=last.year != scope.now.year)
            parts.append(words("reminders.until", end=words.moment(last, scope.now) if repeat.step else day))
    if reminder.nag:
        parts.append(words("reminders.nags"))
    return ", ".join(parts)


def _repeat(words: Words, repeat: Repeat) -> str:
    def listed(names: list[str]) -> str:
        return format_list(names, locale=words.language)

    names = get_day_names("wide", locale=words.language)
    weekdays = listed([names[day] for day in repeat.weekdays]) if repeat.weekdays else ""
    every = words(f"reminders.every_{repeat.unit}", count=repeat.interval)
    if repeat.nth:
        nth = words("reminders.nth_last" if repeat.nth == LAST else f"reminders.nth_{repeat.nth}")
        every = words("reminders.on_nth", every=every, nth=nth, day=weekdays)
    elif repeat.weekdays == _WORKING_DAYS and repeat.interval == 1:
        every = words("reminders.every_weekday")
    elif weekdays:
        key = "reminders.each_weekday" if repeat.interval == 1 else "reminders.on_weekdays"
        every = words(key, every=every, days=weekdays)
    elif repeat.unit is Unit.MONTH and repeat.monthdays == (31,):
        every = words("reminders.on_last_day", every=every)
    elif repeat.unit is Unit.MONTH:
        every = words(
            "reminders.on_monthdays", every=every, days=listed([str(day) for day in repeat.monthdays])
        )
    if len(repeat.times) > 1:
        return words("reminders.at_times", every=every, times=listed([words.time(at) for at in repeat.times]))
    return every


def for_model(scope: Scope, reminder: Reminder, limit: int = 300) -> str:
    text = quoted(clip(reminder.text, limit))
    return say("results/reminders.line", id=reminder.id, text=text, when=when(scope, reminder))


def question(scope: Scope, unclear: Unclear) -> Refused:
    days = [scope.words.day(day, year=day.year != scope.now.year) for day in unclear.options]
    choice = format_list(days, "or", locale=scope.words.language) if days else ""
    key = (
        "reminders.unread_words"
        if unclear.doubt is Doubt.UNREAD and unclear.words
        else f"reminders.{unclear.doubt}"
    )
    return Refused(key, words=clip(unclear.words, 60), days=choice, years=MAX_YEARS, count=MAX_COUNT)
