"""Holding a draft up against what is stored."""

from datetime import timedelta

from hoshi.core.chats import Role
from hoshi.gate import draft
from hoshi.gate.claims import Claim, Kept, backed, claims
from hoshi.gate.signals import SPEAK_ABOVE
from hoshi.house import House
from hoshi.house.features import Scope
from hoshi.runtime.work.desk import Desk

_LOOK_BACK = 12
_RECENT_CHANGES = timedelta(days=7)
_AHEAD = timedelta(days=366)
_KEEPS_A_PROMISE = ("reminder", "note", "task", "call")


def worth_volunteering(desk: Desk, text: str) -> bool:
    store = desk.house.store
    decision = store.decisions.get(desk.job.message)
    score = decision.score if decision and decision.score else 1.0
    return score - draft.penalty(text, *_conversation(desk)) > SPEAK_ABOVE


def repeats_hoshi(desk: Desk, text: str) -> bool:
    return draft.repeats(text, _conversation(desk)[1])


def unbacked_claim(desk: Desk, text: str) -> bool:
    """Whether the draft says that something was set, added or changed, and the store does not bear it out."""
    scope = desk.scope()
    made = claims(text, scope.message.text)
    done = [receipt for receipt in desk.job.receipts if receipt.is_change]
    if any(receipt.subject.startswith(_KEEPS_A_PROMISE) for receipt in done):
        made.discard(Claim.REMINDER)
    if done:
        made &= {Claim.REMINDER}
    if not made:
        return False
    replied_to = desk.house.store.messages.get(scope.message.reply_to)
    request = f"{scope.message.text} {replied_to.text if replied_to and replied_to.about else ''}"
    return not all(backed(text, request, _kept(desk.house, scope, claim)) for claim in made)


def _kept(house: House, scope: Scope, claim: Claim) -> list[Kept]:
    store, chat = house.store, scope.chat.id
    if claim is Claim.REMINDER:
        reminders = (
            Kept(reminder.text, reminder.due.astimezone(scope.zone).weekday())
            for reminder in store.reminders.pending(chat)
            if reminder.due
        )
        return [*reminders, *(Kept(note.text) for note in store.notebook.where(chat=chat) if note.due)]
    if claim is Claim.ADDED:
        return [
            *(Kept(item.text) for item in store.items.where(chat=chat, done=False)),
            *(Kept(fact.text) for fact in store.facts.where(chat=chat)),
            *(
                Kept(event.title)
                for event in store.calendar.events.around(chat, scope.now, scope.now + _AHEAD)
            ),
        ]
    # Only a change that was made bears out "I've moved it"; the thing's mere existence does not.
    changes = store.changes.since(chat, scope.now - _RECENT_CHANGES)
    return [Kept(change.summary) for change in changes if any(row.before for row in change.rows)]


def _conversation(desk: Desk) -> tuple[str, list[str]]:
    """What people have been saying, and what Hoshi has."""
    recent = desk.house.store.messages.recent(desk.job.place, _LOOK_BACK)
    theirs = " ".join(message.text for message in recent if message.role is not Role.HOSHI)
    return theirs, [message.text for message in recent if message.role is Role.HOSHI]
