"""Confirming changes under a message, with Undo."""

from collections.abc import Sequence
from dataclasses import replace

from hoshi.core.chats import Message
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.work import Receipt, Step
from hoshi.house import House
from hoshi.house.features import Scope, Tap

_MOST_BUTTON_ROWS = 8


def visible(receipts: Sequence[Receipt]) -> list[Receipt]:
    """The latest for each subject: a reminder that was set and then moved is confirmed once."""
    latest = {receipt.subject or receipt.text: receipt for receipt in receipts}
    return [receipt for receipt in latest.values() if receipt.text]


def post_with_receipts(
    house: House, scope: Scope, post: Post, receipts: Sequence[Receipt], *, permit: int | None = None
) -> Message:
    """Reply to the scope's message, and confirm the changes in the same post."""
    shown = visible(receipts)
    buttons = [row for receipt in shown for row in receipt.buttons][:_MOST_BUTTON_ROWS]
    changes = house.store.changes
    if made := [
        receipt.change for receipt in receipts if receipt.change and changes.count(id=receipt.change)
    ]:
        summary = "\n".join(receipt.text for receipt in shown if receipt.is_change)
        buttons.append((Button(scope.words("work.undo"), f"undo:{changes.merge(made, summary)}"),))
    text = "\n".join(part for part in (post.text, *(receipt.text for receipt in shown)) if part)
    about = ", ".join(receipt.subject for receipt in shown if receipt.subject and receipt.is_change)
    confirmed = replace(post, text=text, buttons=tuple(buttons))
    return house.post(scope.place, confirmed, reply_to=scope.message.id, about=about, permit=permit)


def undo(house: House, scope: Scope, argument: str) -> Tap:
    change = house.store.changes.find(id=argument, chat=scope.chat.id)
    if change is None:
        return Tap(scope.words("work.nothing_to_undo"), spent=True)
    if not house.store.changes.undo(change):
        raise Refused("work.changed_since")
    house.reply(
        scope.message, Post(scope.words("work.undone", name=scope.person.name, summary=change.summary))
    )
    return Tap(buttons=())  # the others lead to what is now gone


def checklist(steps: Sequence[Step]) -> str:
    return "\n".join(f"{'✅' if step.done else '▫️'} {step.text}" for step in steps)
