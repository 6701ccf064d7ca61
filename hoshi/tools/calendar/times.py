"""What the model asks for, with its dates and times read."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo

from hoshi.core.errors import Refused

YEARS = range(1900, 2200)


@dataclass(frozen=True, slots=True, kw_only=True)
class Wish:
    """What is None stays as it is. Dates mean all day, and `end` is then the last day."""

    title: str | None = None
    place: str | None = None
    start: date | None = None
    end: date | None = None
    repeat: str | None = None


def read_time(text: str, zone: tzinfo) -> date:
    """A date, or a date and time in that zone. One with an offset is converted to it."""
    text = text.strip()
    try:
        value = (date if len(text) <= len("2027-03-06") else datetime).fromisoformat(text)
    except ValueError:
        raise Refused("calendar.bad_time", text=text[:40]) from None
    if value.year not in YEARS:
        raise Refused("calendar.bad_time", text=text[:40])
    if not isinstance(value, datetime):
        return value
    # By way of the timestamp, so that a time that the clocks skip becomes one that exists.
    return datetime.fromtimestamp(value.replace(tzinfo=value.tzinfo or zone, microsecond=0).timestamp(), zone)
