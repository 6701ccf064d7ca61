"""Finding a draft that only announces silence, repeats Hoshi or wanders off."""

import re
from collections.abc import Iterable

from hoshi.gate.text import fold, stems, words_of

_SHORT = 160
_MARKER = re.compile(r"\W*(?:no_?reply|no_response|stay_silent|heartbeat_ok)\W*|[\s.…_*()\[\]<>-]*")
_ASIDE = re.compile(r"[*_]*[(\[<*_][^()\[\]<>*_]+[)\]>*_][*_.]*")  # all of it in brackets or italics
_SILENCE = re.compile(
    r"\b(?:nothing (?:more |else |further |useful )?(?:for me )?to (?:add|say)"
    r"|no (?:reply|response)(?: needed|$)|(?:not|isnt|wasnt) (?:meant for|addressed to|directed at|for) me"
    r"|(?:(?:stay|keep|remain)(?:s|ing)?|ill be) (?:quiet|silent|out of (?:it|this))"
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
    if len(folded) > _SHORT:
        return False
    return bool(_MARKER.fullmatch(folded) or (_ASIDE.fullmatch(folded) and _speaks_of_silence(draft)))


def narrates_silence(draft: str) -> bool:
    return is_blank(draft) or (len(draft) <= _SHORT and _speaks_of_silence(draft))


def _speaks_of_silence(draft: str) -> bool:
    return bool(_SILENCE.search(" ".join(words_of(draft))))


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
