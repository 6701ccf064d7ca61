"""The clauses that a time is made of, such as "tomorrow", "a las 8" and "until June 1".

A clause is a pattern over folded text, and a function that says what it means after what was said before it.
The function returns None where the words cannot mean that. In a pattern, a space stands for any white space.
"""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import cache

from scheduler.phrases import Date, Hour, Phrase, Span
from scheduler.repeats import LAST, SECONDS, Unit
from scheduler.vocabulary import (
    DAYS_AHEAD,
    FRACTIONS,
    MONTHS,
    NUMBERS,
    ORDINALS,
    PARTS,
    RHYTHMS,
    UNITS,
    WEEKDAYS,
    Part,
)
from scheduler.zones import zone_called

Match = re.Match[str]
Meaning = Callable[[Match, Phrase], Phrase | None]


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)).replace(" ", "[\\s-]") + ")"


NUMBER = rf"(?:\d{{1,4}}|{any_of(NUMBERS)})"
UNIT = any_of(UNITS)
WEEKDAY = any_of(WEEKDAYS)
MONTH = any_of(MONTHS)
PART = any_of(PARTS.keys() - {"dia", "mediodia"})
AND = r"(?:\s*[,&/]\s*(?:and |y )?| and | y )"
EVERY = r"(?:every|each|cada|tod[oa]s l[oa]s)"
ON = r"(?:(?:starting on|starting|beginning|from|on|by|for|para|desde|a partir del?|empezando|del?) )?"
NEXT = r"(?:next|proxim[oa]|siguiente)"
AT = (
    r"(?:(?:starting )?at (?:about |around )?|@\s*|around |by "
    r"|(?:a eso de|a partir de|empezando a|como a|sobre|para|a) las? |a las?)"
)
HALF = r"(?:\s*[ap]\.?\s?m\b\.?)"
DAY = r"(?:\d{1,2}(?:st|nd|rd|th|o)?|first|primero)"
AMOUNT = rf"(?:\d{{1,6}}(?:[.,]\d{{1,2}})?|\b(?:{any_of(NUMBERS)}|an?|un|a couple(?: of)?|un par de)\b)"
AND_A_HALF = r"(?: and a half| y medi[ao])"
PART_OF_AN_HOUR = r"(?:half an?|media|(?:a |un )?(?:quarter of an|cuarto de)) (?:hour|hora)"
LENGTH = rf"(?:{AMOUNT}{AND_A_HALF}?\s*{UNIT}(?![a-z]){AND_A_HALF}?|{PART_OF_AN_HOUR})"
DAYS_OF_WEEK = (
    rf"(?:weekdays?|weekends?|(?:dias? )?laborables?|entre semana|fin(?:es)? de semana|{WEEKDAY}s?)"
)
DAY_LIST = rf"{DAYS_OF_WEEK}(?:(?:{AND}|\s*-\s*| to | through | a | )(?:los |el )?{DAYS_OF_WEEK}\b)*"
# Not in the middle of a word, a number, a time or a date.
END = r"(?![\w']|[.,:/-]\d)"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", r"\s+"))


def _spaced(words: str) -> str:
    return " ".join(words.replace("-", " ").split())


def _number(words: str) -> int:
    return int(words) if words.isdecimal() else (NUMBERS | FRACTIONS)[_spaced(words)]


def _day(words: str) -> int:
    return int(digits[0]) if (digits := re.match(r"\d+", words)) else 1


# Lengths of time


def _lengths(words: str) -> list[tuple[float, Unit]]:
    if fraction := re.match(r"(?:a\s+|un\s+)?(half|media|quarter|cuarto)", words):
        return [(FRACTIONS[fraction[1]], Unit.MINUTE)]
    lengths = []
    for found in compiled(rf"({AMOUNT})({AND_A_HALF})?\s*({UNIT})(?![a-z])({AND_A_HALF})?").finditer(words):
        said = _spaced(found[1])
        vague = 2 if "couple" in said or "par" in said else 1
        amount = float(said.replace(",", ".")) if said[0].isdecimal() else NUMBERS.get(said, vague)
        lengths.append((amount + (0.5 if found[2] or found[4] else 0), UNITS[found[3]]))
    return lengths


def _whole(words: str) -> Span | None:
    """As one whole number of one unit, if it can be."""
    lengths = _lengths(words)
    if len(lengths) == 1 and lengths[0][0] % 1 == 0:
        return Span(int(lengths[0][0]), lengths[0][1])
    in_seconds = SECONDS | {Unit.DAY: 86400, Unit.WEEK: 7 * 86400}
    if any(unit not in in_seconds for _, unit in lengths):
        return None
    seconds = round(sum(amount * in_seconds[unit] for amount, unit in lengths))
    return Span(seconds, Unit.SECOND) if seconds % 60 else Span(seconds // 60, Unit.MINUTE)


def _after(found: Match, before: Phrase) -> Phrase | None:
    length = found["length"]
    # A bare "20 min" is a time only at the very start: in "8am 20 min walk" it is the walk's.
    bare = not (found["in"] or found["later"])
    if bare and (found.start() or found["minutes"] or re.fullmatch(r"(1[3-9]|2[0-3])\s?h", length)):
        return None
    if compiled(" from ").match(found.string, found.end()):  # "a week from Friday"
        return None
    span = _whole(length + (f" {found['minutes']}m" if found["minutes"] else ""))
    if span is None:
        return None
    if span.unit in SECONDS:
        return Phrase(elapsed=timedelta(seconds=span.amount * SECONDS[span.unit]))
    return Phrase(shift=span)


# Times of day

_TIME = (
    rf"(?:(?:al? |un )?(?P<lead>half|quarter|cuarto|{NUMBER}(?= past| to (?![a-z]))|{any_of(NUMBERS)})"
    r" (?P<way>past|to|(?<=cuarto\s)para\slas?) )?"
    rf"(?P<hour>\d{{1,2}}|{any_of(NUMBERS)})"
    r"(?:(?P<mark>[:.h])(?P<minute>\d\d)(?::(?P<second>\d\d))?|(?P<packed>\d\d)(?=\s?[ap]m)"
    rf"| (?P<sign>y|menos) (?P<tail>media|cuarto|{NUMBER})(?! de la|{HALF}|[:.]\d|\d)"
    rf"| (?P<sign2>y|menos) (?P<tail2>media|cuarto|{any_of(NUMBERS)}|[1-5][05])"
    r"| (?P<spoken>fifteen|thirty|forty[\s-]five))?"
    rf"(?P<clock>\s?h(?:rs?|s)?\b| horas\b| o'?clock| en punto)?(?P<half>{HALF}|(?<=\d)[ap])?"
    rf"(?P<ish>[\s-]?ish)?{END}"
)
_MIDDLES = {"noon": 12, "midday": 12, "mediodia": 12, "midnight": 24, "medianoche": 24}


def _hour(found: Match) -> Hour | None:
    hour = _number(found["hour"])
    minute = _number(found["minute"] or found["packed"] or found["spoken"] or "0")
    if (
        minute > 59
        or int(found["second"] or 0) > 59
        or hour > (12 if found["half"] else 23 if minute else 24)
    ):
        return None
    if found["half"]:
        hour = hour % 12 + (12 if "p" in found["half"] else 0)
    twenty_four = found["hour"].startswith("0") or found["mark"] == "h" or "h" in (found["clock"] or "")
    exact = bool(found["half"]) or twenty_four or hour > 12
    if extra := found["lead"] or found["tail"] or found["tail2"]:
        if _number(extra) > 59 or minute:
            return None
        minute = _number(extra)
        if found["way"] not in (None, "past") or "menos" in (found["sign"], found["sign2"]):
            hour, minute = (hour - 1) % 24 if exact else hour - 1 or 12, (60 - minute) % 60
    return Hour(hour, minute, exact, int(found["second"] or 0))


def _plainly_a_time(found: Match) -> bool:
    spoken = found["way"] == "past" or found["lead"] in ("quarter", "cuarto") or found["ish"]
    followed = compiled(rf" (?:in the|de la|at) {PART}").match(found.string, found.end())
    clock = found["clock"] and "horas" not in found["clock"]
    half = "m" in (found["half"] or "")  # "4a" may be a flat, and "5p" a price
    return bool(half or found["mark"] in (":", "h") or clock or spoken or followed)


def times_at(text: str, start: int, before: Phrase, *, alone: bool) -> tuple[Phrase, int] | None:
    """One time of day or several. A bare number is one only after "at", or in a text that is all time."""
    at = compiled(AT).match(text, start)
    found = compiled(_TIME).match(text, at.end() if at else start)
    if found is None or not (at or alone or _plainly_a_time(found)) or (hour := _hour(found)) is None:
        return None
    if not at and found["mark"] != "h" and "h" in (found["clock"] or "") and before == Phrase():
        return None  # a bare "2h" is a length
    hours, end = [hour], found.end()
    while joint := compiled(rf"(?: (?:in the|de la) ({PART}))?{AND}({AT})?").match(text, end):
        found = compiled(_TIME).match(text, joint.end())
        if not found or not (joint[2] or _plainly_a_time(found)) or (hour := _hour(found)) is None:
            break
        if joint[1]:
            hours[-1] = within(hours[-1], PARTS[joint[1]])
        hours.append(hour)
        end = found.end()
    return Phrase(hours=tuple(hours)), end


def within(hour: Hour, part: Part) -> Hour:
    """The small hours of a night run past 24, since they fall on the next day."""
    if part is Part.NIGHT and hour.hour % 12 < 5 and hour.hour <= 12 - hour.exact:
        return hour._replace(hour=hour.hour % 12 + 24, exact=True)
    if hour.exact and (hour.hour > 12 or part <= Part.MIDDAY):
        return hour
    late = part > Part.MIDDAY or (part is not Part.DAWN and hour.hour == 12)
    late |= part is Part.MIDDAY and hour.hour < 5
    return hour._replace(hour=hour.hour % 12 + 12 * late, exact=True)


def _part(found: Match, before: Phrase) -> Phrase | None:
    # In "8am morning pills" and in "morning walk at 8", the morning belongs to the rest.
    if found["bare"] and (before.hours or not (before.dated or before.repeats)):
        return None
    return Phrase(part=PARTS[found["part"] or found["bare"]])


def zone_at(text: str, start: int, before: Phrase, *, alone: bool) -> tuple[Phrase, int] | None:
    lead = compiled(r"\(?(hora (?:de |del )?)?(in |en )?").match(text, start)
    assert lead
    names = compiled(r"[a-z][\w/-]*(?: [a-z]+){0,2}").match(text, lead.end())
    if not names or before.hours is None:
        return None
    for word in reversed(list(compiled(r"\S+").finditer(text, names.start(), names.end()))):
        rest = compiled(rf"( time)?\)?{END}").match(text, word.end())
        if rest is None:
            continue
        certain = bool(alone or lead[1] or rest[1])
        # "At 8 in Madrid" may only say where.
        zone = zone_called(text[names.start() : word.end()], certainly_a_place=certain)
        if zone and (certain or not lead[2]):
            return Phrase(zone=zone), rest.end()
    return None


# Days


def _iso(found: Match, before: Phrase) -> Phrase | None:
    try:
        moment = datetime.fromisoformat(found["iso"].upper())
    except ValueError:
        return None
    return Phrase(
        dates=(Date(moment.day, moment.month, moment.year),),
        hours=(Hour(moment.hour, moment.minute, second=moment.second),),
        offset=moment.utcoffset(),
    )


def _named_date(found: Match, before: Phrase) -> Phrase | None:
    date = Date(_day(found["day"]), MONTHS[found["month"]], int(found["year"]) if found["year"] else None)
    return Phrase(dates=(date,), every=Span(1, Unit.YEAR) if found["every"] else None)


def _numeric_date(found: Match, before: Phrase) -> Phrase | None:
    if before.repeats and not found["on"]:  # "every day 8am 1/2 pill"
        return None
    one, other = int(found["one"]), int(found["other"])
    digits = found["year"] or found["dotted"]
    year = int(digits) + 2000 * (len(digits) == 2) if digits else None
    readings = dict.fromkeys(Date(day, month, year) for day, month in ((one, other), (other, one)))
    return Phrase(dates=tuple(date for date in readings if (date.month or 0) <= 12) or tuple(readings)[:1])


def _days_of_month(found: Match, before: Phrase) -> Phrase | None:
    days = tuple(sorted({int(digits) for digits in re.findall(r"\d+", found["days"])})) or (1,)
    if not all(1 <= day <= 31 for day in days):
        return None
    if found["every"]:
        return Phrase(every=Span(1, Unit.MONTH), monthdays=days)
    return Phrase(monthdays=days) if len(days) > 1 else Phrase(dates=(Date(days[0]),))


def _day_after_weekday(found: Match, before: Phrase) -> Phrase | None:
    if before.weekday is None or before.hours or not 1 <= int(found[1]) <= 31:
        return None
    return Phrase(dates=(Date(int(found[1])),))


def _weekday(found: Match, before: Phrase) -> Phrase | None:
    is_a_word_too = found["day"] in ("sun", "sat") and found[0] == found["day"]
    if is_a_word_too and not compiled(rf",? (?:\d|at |{MONTH} \d|{PART})|$").match(found.string, found.end()):
        return None
    if before.every == Span(1, Unit.WEEK) and before.weekdays is None and not found["next"]:
        return Phrase(weekdays=(WEEKDAYS[found["day"]],))
    return Phrase(weekday=WEEKDAYS[found["day"]], not_today=bool(found["next"] or found["coming"]) or None)


# Repeats


def _weekdays(words: str) -> tuple[int, ...]:
    days: list[int] = []
    for found in compiled(rf"(-\s*|\b(?:to|through|a) )?\b({DAYS_OF_WEEK})\b").finditer(words):
        name = found[2]
        day = WEEKDAYS.get(name, WEEKDAYS.get(name[:-1]))
        if day is None:
            days += (5, 6) if name.startswith(("weekend", "fin")) else range(5)
        elif found[1] and days:
            days += [(days[-1] + step) % 7 for step in range((day - days[-1]) % 7 + 1)]
        else:
            days.append(day)
    return tuple(sorted(set(days)))


def _on_weekdays(found: Match, before: Phrase) -> Phrase | None:
    words, days = found["days"], _weekdays(found["days"])
    plural = compiled(r"days|ends|ados|ingos|laborable|entre|fines|-| to | a | through ").search(words)
    if found["every"] or plural or (before.repeats and len(days) > 1):
        return Phrase(weekdays=days, every=Span(2, Unit.WEEK) if found["other"] else None)
    return None


def _every(found: Match, before: Phrase) -> Phrase | None:
    if found["unit"]:
        return Phrase(every=Span(2 if found["other"] else 1, UNITS[found["unit"]]))
    span = _whole(found["length"].replace("half hour", "half an hour"))
    return Phrase(every=span) if span and span.amount else None


def _rhythm(found: Match, before: Phrase) -> Phrase | None:
    ends_the_text = found.end() == len(found.string)
    if (before.dated or before.repeats) and not ends_the_text:  # "Friday 9am weekly report"
        return None
    unit, interval = RHYTHMS[_spaced(found[0])]
    return Phrase(every=Span(interval, unit))


def _nth_weekday(found: Match, before: Phrase) -> Phrase | None:
    # "Every second Tuesday" may as well mean every other one.
    if not (found["month"] or before.every) and (not found["every"] or ORDINALS[found["nth"]] > 1):
        return None
    every = None if before.every else Span(1, Unit.MONTH)
    return Phrase(every=every, nth=ORDINALS[found["nth"]], weekdays=(WEEKDAYS[found["day"]],))


def _lasting(found: Match, before: Phrase) -> Phrase | None:
    return Phrase(lasting=span) if before.repeats and (span := _whole(found[1])) else None


_LENGTHS = rf"{LENGTH}(?:(?:{AND}|\s*){LENGTH}){{0,2}}"
_SET_LENGTHS = {
    "a fortnight": Phrase(shift=Span(2, Unit.WEEK)),
    "hora y media": Phrase(elapsed=timedelta(minutes=90)),
    "tres cuartos de hora": Phrase(elapsed=timedelta(minutes=45)),
    "three quarters of an hour": Phrase(elapsed=timedelta(minutes=45)),
}
_THE = r"(?:the |el dia |el |dia )?"
_YEAR = r"(?:,? (?:de |del )?(?P<year>20\d\d))?"
_OF_THE_MONTH = r"(?: (?:of the month|del mes|de mes)(?! que viene| proximo))"

CLAUSES: tuple[tuple[str, Meaning], ...] = (
    (
        rf"(?P<in>(?:in|after|en|dentro de) (?:about |like |unos |unas )?|\+)?(?P<length>{_LENGTHS})"
        r"(?:(?<=h)(?P<minutes>\d\d))?(?P<later> from now| later|'? time)?",
        _after,
    ),
    (
        rf"(?:{AT}|al |a )?(?:12(?::00)?\s*)?({any_of(_MIDDLES)})",
        lambda found, before: Phrase(hours=(Hour(_MIDDLES[found[1]]),)),
    ),
    (rf"(?:in the|at|por la|de la|en la|a la|del|de) (?P<part>{any_of(PARTS)})s?|(?P<bare>{PART})s?", _part),
    (
        rf"(?:this|esta) ({PART})|to(night)|tonite",
        lambda found, before: Phrase(days_ahead=0, part=PARTS[found[1] or "night"]),
    ),
    (
        rf"{ON}(?:the )?({any_of(DAYS_AHEAD)})",
        lambda found, before: Phrase(days_ahead=DAYS_AHEAD[_spaced(found[1])]),
    ),
    (
        rf"{ON}(?:the |el |este |this )?(?:coming )?(?P<next>{NEXT} )?(?P<day>{WEEKDAY})"
        r"(?:(?<!day)(?<![eo]s)(?<![dg]o)\.(?=\s))?(?P<coming> que viene| proximo)?",
        _weekday,
    ),
    (
        r"this weekend|(?:on|at|over) the weekend|(?:este|el) (?:finde|fin de semana)(?! que viene| proximo)",
        lambda found, before: None if before.repeats else Phrase(weekend=True),
    ),
    (rf"(?:in|en|dentro de) ({any_of(_SET_LENGTHS)})", lambda found, before: _SET_LENGTHS[_spaced(found[1])]),
    (
        rf"{ON}(?:of )?(?:la )?(?:{NEXT} (?:week|semana)|semana (?:que viene|proxima))",
        lambda found, before: Phrase(next_week=True),
    ),
    (
        rf"{ON}(?P<iso>\d{{4}}-\d\d-\d\d[t\s]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?)(?!{HALF})",
        _iso,
    ),
    (
        rf"{ON}(?:el )?(\d{{4}})[-/](\d\d?)[-/](\d\d?)",
        lambda found, before: Phrase(dates=(Date(int(found[3]), int(found[2]), int(found[1])),)),
    ),
    (rf"(?P<every>{EVERY} )?{ON}{_THE}(?P<day>{DAY}) (?:of |de )?(?P<month>{MONTH}){_YEAR}", _named_date),
    (rf"(?P<every>{EVERY} )?{ON}(?P<month>{MONTH})\.? (?:the )?(?P<day>{DAY})(?!{HALF}){_YEAR}", _named_date),
    (
        rf"(?P<on>{ON}{_THE})(?P<one>\d\d?)(?:/|[.-](?=\d\d?[.-]\d\d))(?P<other>\d\d?)"
        r"(?:/(?P<year>\d{4}|\d\d)|[.-](?P<dotted>\d{4}|\d\d))?",
        _numeric_date,
    ),
    (
        r"(?:(?P<every>every |each )"
        rf"|{ON}(?:the |el dia |el |los dias ))"
        rf"(?P<days>(?:\d\d?(?:st|nd|rd|th)|(?<=el\s|ia\s|as\s)\d\d?|first(?= of| day)|primero(?= de))"
        rf"(?:{AND}(?:the |el )?\d\d?(?:st|nd|rd|th|(?= de cada| del mes)))*)"
        rf"(?: day(?= of))?{_OF_THE_MONTH}?",
        _days_of_month,
    ),
    (r"(\d\d?)(?:st|nd|rd|th|(?=,|\s+(?:at|a\s+las?|por)\s)|(?<=1[3-9]|[23]\d))", _day_after_weekday),
    (
        rf"(?P<every>{EVERY} )?{ON}(?:the |el |a )?(?:last day|ultimo dia"
        r"|(?:end|fin)(?= (?:of|de) \w*\s*m[oe]))"
        rf"{_OF_THE_MONTH}?",
        lambda found, before: Phrase(
            dates=(Date(LAST),), every=Span(1, Unit.MONTH) if found["every"] else None
        ),
    ),
    (
        rf"(?:of |de )?{EVERY} (?:(?P<other>other )?(?!second)(?P<unit>{UNIT})"
        rf"|(?P<length>{_LENGTHS}|half hour))",
        _every,
    ),
    (any_of(RHYTHMS), _rhythm),
    (
        rf"{EVERY} ({PART})s?|nightly",
        lambda found, before: Phrase(every=Span(1, Unit.DAY), part=PARTS[found[1] or "night"]),
    ),
    (rf"(?:(?P<every>(?:{EVERY}|los) (?P<other>other )?)|on |de )?(?P<days>{DAY_LIST})", _on_weekdays),
    (
        rf"(?:(?P<every>{EVERY} )|(?:on )?the |el )?(?P<nth>{any_of(ORDINALS)}) (?P<day>{WEEKDAY})"
        r"(?P<month> (?:of (?:the|every|each) month|del mes|de (?:cada )?mes))?",
        _nth_weekday,
    ),
    (
        rf"(?:except|but not|excepto|menos|salvo) (?:on |los |el )?({DAY_LIST})",
        lambda found, before: Phrase(skipping=_weekdays(found[1])) if before.repeats else None,
    ),
    (rf"(?:for|durante|por) (?:the next )?({LENGTH})", _lasting),
    (
        rf"({NUMBER}) (?:times|veces)(?! (?:a|al|per|por|each) )",
        lambda found, before: Phrase(count=_number(found[1])) if before.repeats else None,
    ),
)
