"""A database with rows in every table. Each text is a word that says whose it is and where it was said."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from hoshi.core.chats import Chat, Media, MediaKind, Message, Person, Role
from hoshi.core.decisions import Action, Answers, Decision, Reason
from hoshi.core.money import Usage
from hoshi.core.posts import Post
from hoshi.core.work import Fate, Job, Note, Receipt, Request
from hoshi.store.bookkeeping import Expense
from hoshi.store.calendar import Connection, Event, Kind, Link, Span
from hoshi.store.changes import Change, Offer
from hoshi.store.lists import Item
from hoshi.store.mail import Parcel
from hoshi.store.memory import Fact
from hoshi.store.reminders import Firing, Reminder
from scheduler.repeats import Schedule

NOW = datetime(2027, 3, 1, 16, tzinfo=UTC)
ANA, BEN = Person(id=1001, name="Anastasia", language="es"), Person(id=1002, name="Benedict")


@dataclass
class Household:
    group: Chat
    club: Chat
    private: Chat  # Ana's


def furnish(store):
    with store.atomic():
        group = store.chats.add(Chat(address=-100, title="Family", approved=True, multipliers={"x": 1.5}))
        club = store.chats.add(Chat(address=-200, title="Club", approved=True))
        private = store.chats.add(Chat(address=ANA.id, private=True, approved=True))
        store.chats.move(group, -300)
        store.people.add(ANA)
        store.people.add(BEN)
        store.state.set("owner", str(BEN.id))
        store.db.run("INSERT INTO inbox (update_id, at) VALUES (1, ?)", NOW.timestamp())
        for chat, person, word in (
            (group, ANA, "anagroup"),
            (group, BEN, "bengroup"),
            (club, ANA, "anaclub"),
            (club, BEN, "benclub"),
            (private, ANA, "anaprivate"),
        ):
            _live(store, chat.id, person, word)
    return Household(store.chats[group.id], club, private)


def say(store, chat, person, text, at=NOW, **details):
    return store.messages.add(
        Message(chat=chat, sender=person.id, name=person.name, text=text, at=at, **details)
    )


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def _live(store, chat, person, word):
    store.people.join(chat, person.id)
    message = say(store, chat, person, word, media=Media(MediaKind.DOCUMENT, "file", word))
    reply = Message(chat=chat, role=Role.HOSHI, name="Hoshi", text=word, at=NOW, reply_to=message.id)
    reply = store.messages.add(reply)
    store.outbox.add(Parcel(chat=chat, message=reply.id, post=Post(word)))
    chances = {"p_ignore": 0.0, "p_steer": 0.0, "p_new_turn": 1.0, "answers": Answers(for_hoshi=1.0)}
    store.decisions.log(
        Decision(id=message.id, chat=chat, at=NOW, action=Action.NEW_TURN, reason=Reason.NAME, **chances)
    )
    asked = {"chat": chat, "topic": 0, "message": message.id}
    job = store.jobs.add(Job(**asked, title=word, brief=word, receipts=(Receipt(word),)))
    store.jobs.append(job.id, "chat", [{"type": "text", "text": word}])
    store.requests.add(Request(**asked, at=NOW, due=NOW, note=word, fate=Fate.IN_HAND, job=job.id))
    store.notebook.add(Note(**asked, text=word))
    store.timers.start("brief", chat, NOW)
    store.spending.add(Expense(chat=chat, at=NOW, purpose="judge", usd=0.25, usage=Usage("jev", 100)))

    own, later = {"chat": chat, "person": person.id}, NOW + timedelta(days=1)
    store.offers.add(Offer(**own, at=NOW, tool="remember", arguments={"add": [word]}))
    schedule = Schedule(later, "Europe/Madrid")
    reminder = store.reminders.add(Reminder(**own, text=word, schedule=schedule, due=later))
    store.firings.add(Firing(**own, reminder=reminder.id, at=NOW))
    store.items.add(Item(**own, list="shopping", text=word, due=date(2027, 3, 2)))
    with store.changes.watching() as rows:
        store.facts.add(Fact(**own, text=word))
    store.changes.add(Change(**own, at=NOW, summary=word, rows=rows))
    calendar, address = store.calendar, f"https://calendar.example/hidden-{word}"
    texts = dict.fromkeys(("ical", "uid", "digest", "title", "place"), word)
    once = {"rule": "", "repeats": False, "cancelled": False, "first": NOW, "last": later}
    calendar.events.add(Event(**own, **texts, **once, span=Span(NOW, later)))
    login = {"address": address, "user": f"hidden-{word}", "password": f"hidden-{word}"}
    connection = calendar.connections.add(Connection(**own, kind=Kind.CALDAV, name=word, **login))
    calendar.links.add(Link(**own, connection=connection.id, uid=word, href=f"{address}/1.ics"))
