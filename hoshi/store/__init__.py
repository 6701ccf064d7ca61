"""Everything that Hoshi keeps, in one SQLite file. Only this package speaks SQL."""

from pathlib import Path
from typing import Any

from hoshi.store.bookkeeping import Spending, State, Timers
from hoshi.store.calendar import Calendar
from hoshi.store.changes import Changes, Offers
from hoshi.store.chats import Chats, People
from hoshi.store.database import Database
from hoshi.store.decisions import Decisions
from hoshi.store.lists import Items
from hoshi.store.mail import Inbox, Outbox
from hoshi.store.memory import Facts, Search
from hoshi.store.messages import Messages
from hoshi.store.reminders import Firings, Reminders
from hoshi.store.table import Table
from hoshi.store.work import Jobs, Notebook, Requests


class Store:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path, it lives in memory."""
        db = self.db = Database(path)
        self.atomic = db.atomic
        self.after_commit = db.after_commit
        self.close = db.close

        self.state = State(db)
        self.inbox = Inbox(db)
        self.outbox = Outbox(db)
        self.chats = Chats(db)
        self.people = People(db)
        self.messages = Messages(db)
        self.decisions = Decisions(db)
        self.requests = Requests(db)
        self.jobs = Jobs(db)
        self.notebook = Notebook(db)
        self.offers = Offers(db)
        self.timers = Timers(db)
        self.spending = Spending(db)
        self.changes = Changes(db)
        self.search = Search(db)
        self.reminders = Reminders(db)
        self.firings = Firings(db)
        self.items = Items(db)
        self.facts = Facts(db)
        self.calendar = Calendar(db)

        # What the family itself keeps here. A change to these has an Undo.
        household: list[Table[Any]] = [
            self.reminders,
            self.firings,
            self.items,
            self.facts,
            self.calendar.events,
        ]
        self.changes.undoable = {table.name: table for table in household}
