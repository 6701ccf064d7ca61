"""An iCalendar rule as a phrase, since a model that writes one for events may write one for a reminder."""

import re

from scheduler.phrases import Doubt, Phrase, Unclear
from scheduler.reading import read_when
from scheduler.vocabulary import RHYTHMS

_DAYS = {day[:2]: day for day in ("mon", "tue", "wed", "thu", "fri", "sat", "sun")}
_NTH = {"": "", "1": "first ", "2": "second ", "3": "third ", "4": "fourth ", "-1": "last "}


def read_repeat(words: str) -> Phrase:
    """Words such as "every other day", or a rule that such words can say."""
    rule = words.lower().strip().removeprefix("rrule:")
    if "freq=" not in rule:
        return read_when(words)
    parts = dict(part.partition("=")[::2] for part in rule.split(";") if part)
    try:
        said = [f"every {parts.pop('interval', 1)} {RHYTHMS[parts.pop('freq')][0]}"]
        if days := parts.pop("byday", ""):
            named = (_NTH[day[:-2]] + _DAYS[day[-2:]] for day in days.split(","))
            said.append("every " + " and ".join(named))
        if days := parts.pop("bymonthday", ""):
            said.append("the " + " and ".join(f"{31 if day == '-1' else day}th" for day in days.split(",")))
        if count := parts.pop("count", ""):
            said.append(f"{count} times")
        if until := parts.pop("until", ""):
            day = re.sub(r"^(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", until)
            said.append("until " + re.sub(r"t(\d\d)(\d\d)", r"t\1:\2:", day))
        if not parts:
            return read_when(", ".join(said))
    except (KeyError, Unclear):
        pass
    raise Unclear(Doubt.UNREAD, words)
