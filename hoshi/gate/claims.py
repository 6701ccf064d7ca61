"""Finding where a draft says that Hoshi has set, added or changed something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from hoshi.gate.text import fold, stems, words_of


class Claim(Enum):
    REMINDER = auto()
    ADDED = auto()
    CHANGED = auto()  # moved, cancelled or removed


# Only Hoshi's own doing is a claim: "the match was cancelled" is news.
_I = (
    r"(?:^(?:(?:done|ok|okay|sure(?: thing)?|got it) )?(?!\w+ \w+ (?:is|are|was|were)\b)"
    r"|\b(?:i|ive|i have) (?:just |now |also |already )?)"
)
_YO = r"(?:^(?:(?:listo|hecho|vale|ya) )?|\b(?:he|queda|quedo) )"
_CLAIMS = {
    Claim.REMINDER: re.compile(
        r"\b(?:ill|i will) (?:(?:remind|ping|nudge) |let you know (?:on|at|tomorrow)\b)"
        r"|\b(?:reminder|alarm|timer) (?:is |has been )?(?:all )?set\b"
        rf"|{_I}(?:set|created|scheduled) (?:up )?(?:a|an|the|your) (?:\w+ )?(?:reminder|alarm|timer)"
        r"|\b(?:te|os|les?) (?:lo |la )?(?:aviso|avisare|recordare|recuerdo (?:el|a|manana|hoy|en))\b"
        r"|\brecordatorio (?:esta )?(?:puesto|creado|programado|listo)"
        r"|\b(?:puse|he puesto) (?:un|el) recordatorio"
        r"|\b(?:vou te lembrar|te lembro|ich erinnere (?:dich|euch)|je (?:te|vous) (?:le )?rappellerai"
        r"|(?:te lo|ti) ricordero|напомню)\b|我会.{0,12}提醒"
    ),
    Claim.ADDED: re.compile(
        rf"{_I}(?:added|saved)\b(?! (?:sugar|up|value|together))|\b(?:ive|i have) (?:booked|scheduled)\b"
        rf"|{_I}put .{{0,60}}(?:on|in) (?:the|your) (?:\w+ )?(?:list|calendar)"
        r"|\b(?:has|have) been added to (?:the|your) (?:\w+ )?(?:list|calendar)"
        rf"|{_YO}(?:anadid|agregad|apuntad|anotad|guardad|agendad)[oa]s?\b"
        r"|^(?:listo |ya )?(?:l[oa]s? )?(?:anadi|agregue|apunte|anote|agende)\b"
        r"|\b(?:adicionei|jai ajoute|ho aggiunto|добавила?)\b|已添加"
    ),
    Claim.CHANGED: re.compile(
        rf"{_I}(?:cancell?ed|deleted|removed|moved|rescheduled)\b(?! (?:according|due|because))"
        r"|\b(?:reminder|alarm|timer) (?:is |has been )?(?:now )?(?:cancell?ed|deleted|moved)\b"
        rf"|(?:{_YO}|\brecordatorio )(?:cancelad|borrad|eliminad|movid|quitad)[oa]s?\b"
        r"|^(?:listo |ya )?(?:l[oa]s? )?(?:cancele|borre|elimine|movi)\b"
        r"|\b(?:cancelei|jai annule|ho annullato|отменила?)\b|已取消"
    ),
}
_SENTENCE = re.compile(r"[^.!?\n。]+[.!?。]?")
_QUOTED = re.compile(r'"[^"\n]*"|“[^”\n]*”|«[^»\n]*»')
_HEDGED = re.compile(
    r"\b(?:if|once|want|would|havent|not|no|cant|couldnt|(?:tell|give|let) me|si|quieres|cuando|dime)\b"
)
# Without its accent and comma, "sí," would read as "if".
_AGREEMENT = re.compile(r"^\W*(?:sí\b|si,|no (?:problem|worries|hay problema|te preocupes))", re.IGNORECASE)
_DONE = re.compile(r"(?:done|all set|listo|hecho)\b")
_ASKS_FOR_A_REMINDER = re.compile(
    r"\b(?:remind (?:me|us) (?:to|about|at|on|in)|(?:recuerda|avisa)(?:me|nos))\b"
)
_ASKS_FOR_WORDS = re.compile(r"\b(?:translat|tradu[cz]|how do (?:you|i) say|como se dice|draft |redacta)")
_WEEKDAYS = [
    frozenset(names.split())
    for names in (
        "monday lunes",
        "tuesday martes",
        "wednesday miercoles",
        "thursday jueves",
        "friday viernes",
        "saturday sabado",
        "sunday domingo",
    )
]


def claims(draft: str, request: str = "") -> set[Claim]:
    """Questions, offers, quotations and translations claim nothing."""
    return {
        claim
        for sentence in _SENTENCE.findall(_QUOTED.sub("", draft))
        for claim in _claimed(sentence, request)
    }


def without_claims(draft: str, request: str) -> str:
    return _SENTENCE.sub(lambda sentence: "" if claims(sentence[0], request) else sentence[0], draft).strip()


def _claimed(sentence: str, request: str) -> Iterator[Claim]:
    if sentence.endswith("?") or _ASKS_FOR_WORDS.search(fold(request)):
        return
    plain = " ".join(words_of(_AGREEMENT.sub("", sentence)))
    if _DONE.match(plain) and _ASKS_FOR_A_REMINDER.search(fold(request)):
        yield Claim.REMINDER
    for claim, pattern in _CLAIMS.items():
        match = pattern.search(plain)
        if match and not _HEDGED.search(plain[: match.start()]):
            yield claim


@dataclass(frozen=True, slots=True)
class Kept:
    """Something stored that could make a claim true."""

    text: str
    weekday: int | None = None  # Monday is 0; None when it has no one day


def backed(draft: str, request: str, kept: Sequence[Kept]) -> bool:
    """Whether the draft is about one of these, and agrees with it on the day."""
    words = set(words_of(draft))
    days = {day for day, names in enumerate(_WEEKDAYS) if names & words}
    subject = stems(f"{draft} {request}")
    for thing in kept:
        if days and thing.weekday is not None and thing.weekday not in days:
            continue
        # "When will you remind me?" names no subject, so the day has to do.
        if subject & stems(thing.text) or (thing.weekday in days and "?" in request):
            return True
    return False
