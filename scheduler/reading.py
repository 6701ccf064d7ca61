"""Finds WHEN in "WHEN WHAT" or "WHAT WHEN". Words about time that it cannot place raise `Unclear`."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import timedelta

from scheduler.grammar import (
    AT,
    CLAUSES,
    END,
    HALF,
    LENGTH,
    MONTH,
    NUMBER,
    PART,
    UNIT,
    compiled,
    times_at,
    zone_at,
)
from scheduler.phrases import Doubt, Phrase, Unclear
from scheduler.repeats import DAYS, SECONDS
from scheduler.vocabulary import NUMBERS, RHYTHMS, Part, fold

MAX_WHEN_WORDS = 25
_GAP = r"[\s,]*"
_UNTIL = r"(?:until|untill|till|til|through|ending|hasta) "
_ME = r"(?:(?:please|por favor),? )?(?:(?:me|us|nos|everyone|recuerdame|recuerdanos),? )?"
_TO = r"[\s,:;.–—-]*(?:(?:to|that|about(?! \d)|de que|para que|que) )?"
_PLEASE = r"(?:,? (?:please|pls|plz|thanks|thx|por favor|porfa|gracias))?[\s.!?]*$"
# A time after one of these is part of what to remember: "pack the bag for tomorrow".
_OWNED = r"(?:for|about|of|from|is|are|was|the|by|para|de|del|la|es|son|sobre|until|hasta)"
# Next to a time, these change its meaning in ways that the grammar does not know.
_LEADS_ON = (
    r"(?:every|each|cada|except|excepto|salvo|menos|but not|until|till|hasta|starting|a partir|twice"
    rf"|ago|yesterday|ayer|[ap]\.?m|(?:next|last) {UNIT}|pasado|week|del mes|from now|y (?:medi[ao]|cuarto)"
    rf"|(?:de|of|in|en) (?:{MONTH}|next|este mes)|(?:\w+ )?(?:times|veces) (?:a|al|per|por)"
    r"|de la otra semana)\b"
    r"|(?:and|y|or|o|to|a las?) \d|[-+–]\d"
)
_VAGUE_TIME = (
    r"(?:after|before|early|late|from \d\w*|between|at half|(?:at )?(?:lunch|dinner|bed|tea)\s?time|day"
    rf"|antes|despues|temprano|entre|desde|a la hora|(?:and|y) (?:por la )?{PART}|tempranito"
    rf"|eve|arvo|eod|end of (?:the )?day|(?:about|approx|like|tipo) \d+|{NUMBER} para las?)\b"
)
# Anywhere in WHAT, these name a time of day that the default would miss.
_TIME_BY_HABIT = (
    r"\b(?:(?:after|at) (?:school|work|breakfast|lunch|dinner|supper|(?:lunch|dinner|bed|tea)\s?time)$"
    r"|^at (?:breakfast|lunch|dinner|supper)|before bed|first thing|a (?:primera|ultima) hora"
    r"|despues (?:de (?:comer|cenar|almorzar|clase)|del (?:cole|colegio|trabajo))|antes de dormir)\b"
)
_NOTICE = rf"^{LENGTH} (?:before|antes)\b|{LENGTH} (?:before(?:hand)?|early|earlier|antes)\W*$"
# WHAT that opens with one of these settles an hour that has no am or pm.
_HINTS = (
    (r"(?:dinner|supper|bedtime|cena|cenar)\b", range(7, 12), Part.EVENING),
    (r"(?:wake|get up|breakfast|despertar\w*|levantar\w+|desayun\w+)\b", range(5, 7), Part.MORNING),
)
_MINUTES = (
    rf"(?:(?:con )?(?:00|15|30|45|[0-5][05](?!\s*{UNIT}\b)|ten|twenty|forty|fifty|oh)"
    r"|y (?:cinco|dieci\w+|veinti\w+))\b"
)
_UNKNOWN_ZONE = r"(?:[ECMP]T|[A-Z][a-z]+ time)\b"
_LEADS_UP = (
    r"\b(?:every|each|cada|tod[oa]s l[oa]s|next|last|other|before|after|antes del?|despues del?|until|till"
    r"|hasta|or|o|past|pasado|yesterday|ayer|except|week(?: on)?|(?:every|cada) \w+(?: \w+)?)[\s,]*$"
)
_STRAY_TIME = rf"\b\d+:\d+|\b\d+(?:\.\d\d)?{HALF}|^{AT}\d"


@dataclass(frozen=True, slots=True)
class _Text:
    folded: str
    alone: bool = False  # it holds nothing but a time

    def clause(self, start: int, before: Phrase) -> tuple[Phrase, int] | None:
        """What has been said once the longest clause that fits there is added, and where that ends."""
        readings = [
            (meaning(found, before), found.end())
            for pattern, meaning in CLAUSES
            if (found := compiled(f"(?:{pattern}){END}").match(self.folded, start))
        ]
        for read in (times_at, zone_at):
            readings.append(read(self.folded, start, before, alone=self.alone) or (None, 0))
        if before.repeats and (until := compiled(_UNTIL).match(self.folded, start)):
            end, stop = self.run(until.end(), Phrase(), limit=2)
            readings.append((Phrase(until=end) if stop > until.end() and not end.repeats else None, stop))
        fitting = [(both, end) for phrase, end in readings if phrase and (both := before.plus(phrase))]
        return max(fitting, key=lambda reading: reading[1], default=None)

    def run(self, start: int, phrase: Phrase, limit: int = MAX_WHEN_WORDS) -> tuple[Phrase, int]:
        """As many clauses as follow each other."""
        end = start
        for _ in range(limit):
            step = self.clause(self.skip(_GAP, end), phrase)
            # In "until June 1 at 8", the hour is the reminder's.
            if step is None or (limit < MAX_WHEN_WORDS and phrase.dated and step[0].hours):
                break
            phrase, end = step
        return phrase, end

    def skip(self, pattern: str, start: int) -> int:
        found = compiled(pattern).match(self.folded, start)
        return found.end() if found else start

    def word_starts(self, start: int, end: int) -> list[int]:
        return [word.start() for word in compiled(r"(?<!\S)\S").finditer(self.folded, start, end)]

    def owned(self, start: int) -> bool:
        around = rf"(?:\b{_OWNED} )$"
        return bool(
            compiled(around).search(self.folded, max(start - 12, 0), start)
            or compiled(rf"{_OWNED} (?:las? \d|(?!(?:las?|the) ))").match(self.folded, start)
        )


def warm_up() -> None:
    """Compile the grammar now, so that the first reminder does not hold up the event loop."""
    split("every day at 8 Madrid until June 1 this")


def read_when(words: str, before: Phrase | None = None) -> Phrase:
    """Words that are nothing but a time, read on from those `before`."""
    text = _Text(fold(unicodedata.normalize("NFC", words[:300])).strip().rstrip(".!"), alone=True)
    phrase, end = text.run(0, before or Phrase())
    if end < len(text.folded) or not end:
        raise Unclear(Doubt.UNREAD, words[end:].strip(" ,"))
    return phrase


def read_move(words: str) -> timedelta | None:
    """By how much words such as "an hour later" move a time that is already set."""
    ways = r"(?P<on> (?:later|mas tarde|despues))|(?P<back> (?:earlier|sooner|mas temprano|antes))"
    found = compiled(rf"(?P<sign>[+-])?(?P<length>.+?)(?:{ways})?").fullmatch(fold(words[:300]).strip())
    if not found or not (found["sign"] or found["on"] or found["back"]):
        return None
    phrase = read_when(f"in {found['length']}")
    length = phrase.elapsed
    if phrase.shift and phrase.shift.unit in DAYS:
        length = timedelta(days=phrase.shift.amount * DAYS[phrase.shift.unit])
    if length is None or len(phrase.said()) > 1:
        raise Unclear(Doubt.UNREAD, words)
    return -length if found["back"] or found["sign"] == "-" else length


def split(words: str) -> tuple[Phrase, str]:
    """WHEN, and WHAT as it was typed. WHEN stands at the start, at the end, or partly at each."""
    words = unicodedata.normalize("NFC", words).strip()
    mention = compiled(r"@[A-Za-z]\w+[,:]? ").match(words)
    phrase, what = _split(words[mention.end() :] if mention else words)
    if phrase.hours and len(phrase.hours) == 1 and not (phrase.hours[0].exact or phrase.part):
        for opening, hours, part in _HINTS:
            if phrase.hours[0].hour in hours and compiled(opening).match(fold(what)):
                phrase = replace(phrase, hint=part)
    return phrase, mention[0] + what if mention and what else what


def _split(words: str) -> tuple[Phrase, str]:
    folded = fold(words)
    please = compiled(_PLEASE).search(folded, max(len(folded) - 30, 0))
    text = _Text(folded[: please.start()] if please else folded)

    first = text.skip(_ME, 0)
    leading, start = text.run(first, Phrase())
    if start == first and text.skip(_TO, first) == first:
        start = 0  # the "me" of "me toca la basura" stays
    elif (is_length := folded[0].isdecimal() and (leading.elapsed or leading.shift)) or folded[
        :start
    ] in RHYTHMS:
        other, _ = _with_trailing(text, Phrase(), start, words)
        if other.dated or (is_length and other.timed):  # "weekly report tomorrow", "20 minutes of piano at 5"
            leading, start = Phrase(), 0
    phrase, end = _with_trailing(text, leading, start, words)
    if not (phrase.dated or phrase.timed or phrase.repeats or phrase.part or phrase.monthdays):
        raise Unclear(Doubt.NO_WHEN)
    if leading != Phrase() and start < end and _runs_on(text, leading, start, words):
        raise Unclear(Doubt.UNREAD, words[start:end].strip(" ,"))
    _check_the_rest(text, phrase, start, end, words)
    if end == len(text.folded):
        return phrase, words[text.skip(_TO, start) :].strip()
    return phrase, words[text.skip(_TO, start) : end].strip().rstrip(",;:–—-").rstrip()


def _with_trailing(text: _Text, leading: Phrase, start: int, words: str) -> tuple[Phrase, int]:
    """The whole time, and where WHAT ends."""
    length = len(text.folded)
    for at in text.word_starts(start, length)[-MAX_WHEN_WORDS:]:
        phrase, end = text.run(at, leading)
        if end < length:
            continue
        alone = text.run(at, Phrase())[0]
        if leading.elapsed is not None and not (phrase.repeats and alone.repeats):
            break
        if leading != Phrase() and text.owned(at) and not phrase.ends:
            break
        if leading == Phrase() and text.owned(at) and not text.folded.startswith("by ", at):
            raise Unclear(Doubt.UNREAD if alone.timed else Doubt.NO_WHEN, words[at:])
        if leading.dated and alone.weekend:  # "Friday plan this weekend"
            break
        if leading.hours and alone.dated:
            if leading.dated or leading.repeats:
                break
            raise Unclear(Doubt.UNREAD, words[at:])  # "at 8pm book a table on Friday"
        if lead_up := compiled(_LEADS_UP).search(text.folded, max(at - 40, start), at):
            raise Unclear(Doubt.UNREAD, words[lead_up.start() :])
        return phrase, at
    return leading, length


def _runs_on(text: _Text, leading: Phrase, start: int, words: str) -> bool:
    """Whether WHAT opens as if the time before it were not finished."""
    begin = text.skip(_GAP, start)
    patterns = [_LEADS_ON]
    if not leading.timed:
        patterns.append(_VAGUE_TIME)
    if not (leading.dated or leading.repeats):
        patterns.append(r"(?:sat|sun)\b")
    ends_on_the_hour = compiled(r"(?:(?<![:.\d])\d\d?|hours?|horas?)$").search(text.folded, 0, start)
    if ends_on_the_hour or (leading.hours and text.folded[:start].endswith(tuple(NUMBERS))):
        patterns.append(_MINUTES)
    joint = compiled(r"(?:and|y|or|o) ").match(text.folded, begin)
    return bool(
        any(compiled(pattern).match(text.folded, begin) for pattern in patterns)
        or (joint and text.clause(joint.end(), Phrase()))
        or (leading.hours and compiled(_UNKNOWN_ZONE).match(words, begin))
    )


def _check_the_rest(text: _Text, phrase: Phrase, start: int, end: int, words: str) -> None:
    """Refuse where WHAT seems to hold a part of WHEN, since leaving that out would set the wrong time."""
    begin = text.skip(_GAP, start)
    rest = text.folded[begin:end]
    steady = phrase.every is not None and phrase.every.unit in SECONDS
    may_be_an_hour = not phrase.shift and compiled(r"(?:[01]?\d|2[0-4])(?:[0-5][05])?[ap]?\b").match(rest)
    if not (phrase.timed or steady) and (may_be_an_hour or compiled(_STRAY_TIME).search(rest)):
        raise Unclear(Doubt.WHICH_TIME)
    if not (phrase.timed or phrase.part or steady) and compiled(_TIME_BY_HABIT).search(rest):
        raise Unclear(Doubt.WHICH_TIME)
    if phrase.elapsed is None and (notice := compiled(_NOTICE).search(rest)):
        raise Unclear(Doubt.UNREAD, words[begin + notice.start() : begin + notice.end()])
    has_day = phrase.dated or phrase.repeats
    if has_day and (phrase.timed or steady):
        return
    for at in text.word_starts(begin, end):
        found = text.clause(at, Phrase())
        if found is None or text.owned(at) or at == 0:
            continue
        stray = found[0]
        has_hour = stray.timed or (stray.part and not phrase.part)
        if (not has_day and (stray.dated or stray.repeats)) or (not phrase.timed and has_hour):
            raise Unclear(Doubt.UNREAD, words[at : found[1]])
