"""Checking what the model wrote before it reaches the room."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from hoshi.gate.text import fold, stems, words_of

_SHORT = 160
_MARKER = re.compile(r"\W*(?:no_?reply|no_response|stay_silent|heartbeat_ok)\W*|[\s.…_*()\[\]<>-]*")
_ASIDE = re.compile(
    r"[*_]*[(\[<*].*(?:silence|silencio|silent\W*(?=[)\]>*])|quiet|callad|no (?:reply|response)|nothing|nada que)"
    r".*[)\]>*][*_.]*"
)
_SILENCE = re.compile(
    r"\b(?:nothing (?:more |else |further |useful )?(?:for me )?to (?:add|say)"
    r"|no (?:reply|response)(?: needed|$)|(?:not|isnt|wasnt) (?:meant for|addressed to|directed at|for) me"
    r"|(?:stay(?:ing)?|keep(?:ing)?|remain(?:ing)?|ill be) (?:quiet|silent|out of (?:it|this))"
    r"|nada (?:mas )?que (?:anadir|agregar|decir)|me callo|no (?:es|era) para mi|sin respuesta$"
    r"|me (?:quedo|mantengo) (?:callad[oa]|en silencio|al margen)|nada a acrescentar|nichts hinzuzufugen"
    r"|rien a ajouter|n(?:iente|ulla) da aggiungere|нечего добавить)|保持沉默|没什么(?:要|可)?补充"
    r"|^(?:ok |okay |vale )?(?:stopped|stopping|silence|silent|skip|parado|silencio)$"
)

NARRATION_PENALTY = 1.0
REPEAT_PENALTY = 0.3
OFF_SUBJECT_PENALTY = 0.15
_ENOUGH_TO_TELL = 8  # "9pm tonight" shares no word with its question, and answers it


def is_blank(draft: str) -> bool:
    """Empty, or a marker or stage direction that no person should ever see."""
    folded = fold(draft.strip())
    return len(folded) <= _SHORT and bool(_MARKER.fullmatch(folded) or _ASIDE.fullmatch(folded))


def narrates_silence(draft: str) -> bool:
    return is_blank(draft) or (len(draft) <= _SHORT and bool(_SILENCE.search(" ".join(words_of(draft)))))


def repeats(draft: str, said_before: Iterable[str]) -> bool:
    words = set(words_of(draft))
    earlier = (set(words_of(text)) for text in said_before)
    return any(len(words & other) >= 0.8 * len(words | other) for other in earlier)


def penalty(draft: str, conversation: str, said_before: Iterable[str]) -> float:
    """How much score a draft loses."""
    subject = stems(draft)
    off_subject = len(subject) >= _ENOUGH_TO_TELL and subject.isdisjoint(stems(conversation))
    return (
        NARRATION_PENALTY * narrates_silence(draft)
        + REPEAT_PENALTY * repeats(draft, said_before)
        + OFF_SUBJECT_PENALTY * off_subject
    )


class Claim(Enum):
    REMINDER = auto()
    ADDED = auto()
    CHANGED = auto()  # moved, cancelled or removed


# Only Hoshi's own doing is a claim: "the match was cancelled" is news.
_I = r"(?:^(?:(?:done|ok|okay|sure|got it) )?(?!\w+ \w+ (?:is|are|was|were)\b)|\b(?:i|ive|i have) (?:just |now |also |already )?)"
_YO = r"(?:^(?:(?:listo|hecho|vale|ya) )?|\b(?:he|queda|quedo) )"
_CLAIMS = {
    Claim.REMINDER: re.compile(
        r"\b(?:ill|i will) (?:remind|ping|nudge) |\b(?:reminder|alarm|timer) (?:is |has been )?(?:all )?set\b"
        rf"|{_I}(?:set|created|scheduled) (?:up )?(?:a|an|the|your) (?:\w+ )?(?:reminder|alarm|timer)"
        r"|\b(?:te|os|les?) (?:lo |la )?(?:aviso|avisare|recordare|recuerdo (?:el|a|manana|hoy|en))\b"
        r"|\brecordatorio (?:esta )?(?:puesto|creado|programado|listo)"
        r"|\b(?:puse|he puesto) (?:un|el) recordatorio"
        r"|\b(?:vou te lembrar|te lembro|ich erinnere (?:dich|euch)|je (?:te|vous) (?:le )?rappellerai"
        r"|(?:te lo|ti) ricordero|напомню)\b|我会.{0,12}提醒"
    ),
    Claim.ADDED: re.compile(
        rf"{_I}(?:added|saved|booked|scheduled)\b(?! (?:sugar|up|value|together))"
        rf"|{_I}put .{{0,60}}(?:on|in) (?:the|your) (?:\w+ )?(?:list|calendar)"
        r"|\b(?:has|have) been added to (?:the|your) (?:\w+ )?(?:list|calendar)"
        rf"|{_YO}(?:anadid|agregad|apuntad|anotad|guardad|agendad)[oa]s?\b"
        r"|^(?:listo |ya )?(?:l[oa]s? )?(?:anadi|agregue|apunte|anote|agende)\b"
        r"|\b(?:adicionei|jai ajoute|ho aggiunto|добавила?)\b|已添加"
    ),
    Claim.CHANGED: re.compile(
        rf"{_I}(?:cancell?ed|deleted|removed|moved|rescheduled)\b"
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


def claims(draft: str) -> set[Claim]:
    """What the draft says that Hoshi has done or will do. Questions, offers and quotations claim nothing."""
    found = set()
    for sentence in _SENTENCE.findall(_QUOTED.sub("", draft)):
        if sentence.endswith("?"):
            continue
        plain = " ".join(words_of(sentence)).removeprefix("no problem ").removeprefix("no worries ")
        for claim, pattern in _CLAIMS.items():
            match = pattern.search(plain)
            if match and not _HEDGED.search(plain[: match.start()]):
                found.add(claim)
    return found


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
