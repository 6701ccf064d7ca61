"""Whether an answer that nobody asked for is still worth sending.

It is worked out from stored history each time, so a denial holds across restarts.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from hoshi.core.chats import Chat, Message, Mode, Role
from hoshi.core.decisions import Answers
from hoshi.gate.decide import YES

LET_PEOPLE_GO_FIRST = timedelta(seconds=20)
STALE_AFTER = timedelta(minutes=3)


def permitted(
    question: Message, later: Iterable[tuple[Message, Answers | None]], chat: Chat, now: datetime
) -> bool:
    """`later` is what has been said since, each with the judge's answers if it was judged."""
    if chat.mode is not Mode.NORMAL or chat.hushed(now) or now - question.at > STALE_AFTER:
        return False
    branch = {question.id, question.reply_to} - {None}
    for message, answers in later:
        if message.role is Role.HOSHI:
            continue
        moved_on = message.sender == question.sender
        # What was never judged, such as a photo, may have been the answer.
        answered = answers is None or answers.answered >= YES
        if moved_on or answered or message.reply_to in branch:
            return False
    return True
