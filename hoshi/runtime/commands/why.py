"""/why: what Hoshi decided about a message, in plain words."""

from functools import partial

from hoshi.core.chats import Message, Role
from hoshi.core.decisions import Reason
from hoshi.core.errors import Refused
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.core.work import Fate
from hoshi.gate.explain import explain
from hoshi.house import House
from hoshi.house.features import Feature, Scope


def feature(house: House) -> Feature:
    return Feature(commands={"why": partial(_why, house)})


def _why(house: House, scope: Scope, argument: str) -> Post:
    message = _meant(house, scope)
    decision = house.store.decisions.get(message.id)
    if decision is None:
        kind = "command" if message.role is Role.COMMAND else "pending" if message.pending else "unseen"
        raise Refused(f"why.no_{kind}")
    lines = explain(decision, scope.words)
    requests = house.store.requests.where(message=message.id)
    if requests and requests[-1].fate is Fate.LEFT_ALONE:
        lines.append(
            scope.words("why.withdrew" if decision.reason is Reason.OPEN_QUESTION else "why.left_alone")
        )
    return Post("\n".join(lines), f"{message.name}: {clip(message.text, 60)}")


def _meant(house: House, scope: Scope) -> Message:
    """The message replied to, or else the latest. For one of Hoshi's own, the message that led to it."""
    messages = house.store.messages
    message = messages.get(scope.message.reply_to) or next(iter(messages.recent(scope.place, 1)), None)
    if message is None:
        raise Refused("why.no_message")
    if message.role is not Role.HOSHI:
        return message
    if source := messages.get(message.reply_to):
        return source
    raise Refused("why.no_gate")
