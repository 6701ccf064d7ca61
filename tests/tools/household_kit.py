"""A house with one feature in it and no channel: what Hoshi says is read from the outbox."""

from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from hoshi.config import Settings
from hoshi.core.chats import Chat, Message, Person, Role
from hoshi.house import House, toolbox
from hoshi.store import Store
from hoshi.store.mail import Deed

CHICAGO = ZoneInfo("America/Chicago")


class Home:
    """It starts at 10:00 on Monday 1 March 2027 in Chicago."""

    def __init__(self, feature, path=None):
        self.moment = datetime(2027, 3, 1, 16, tzinfo=UTC)
        self.store = Store(path)
        self.house = House(Settings(home=Path(), zone=CHICAGO), self.store, self, None)
        self.feature = feature(self.house)
        self.ben = self.store.people.add(Person(id=1, name="Ben", language="en"))
        self.marisol = self.store.people.add(Person(id=2, name="Marisol", language="es"))
        self.group = self.store.chats.add(Chat(address=-1, title="Familia", approved=True))
        self.private = self.house.private_chat(self.ben.id)
        for person in (self.ben, self.marisol):
            self.store.people.join(self.group.id, person.id)

    def now(self):
        return self.moment

    def say(self, text="", *, by=None, chat=None, ago=timedelta(), **fields):
        by, chat = by or self.ben, chat or self.group
        message = Message(chat=chat.id, sender=by.id, name=by.name, text=text, at=self.moment - ago, **fields)
        return self.house.scope(self.store.messages.add(message))

    def _tool(self, name, arguments):
        (tool,) = (tool for tool in self.feature.tools if toolbox.name_of(tool) == name)
        return tool, toolbox.checked(tool, arguments)

    def use(self, name, scope=None, **arguments):
        tool, arguments = self._tool(name, arguments)
        return self._write(scope or self.say(), tool.run, **arguments)

    def preview(self, name, **arguments):
        tool, arguments = self._tool(name, arguments)
        return toolbox.preview(tool, self.say(), arguments)

    def command(self, name, words="", scope=None, **who):
        return self._write(scope or self.say(role=Role.COMMAND, **who), self.feature.commands[name], words)

    def press(self, post, label, **who):
        button = next(button for row in post.buttons for button in row if label in button.label)
        verb, _, argument = button.action.partition(":")
        return self.feature.buttons[verb](self.say(**who), argument)

    def _write(self, scope, run, *words, **arguments):
        with self.store.atomic():
            return toolbox.with_undo(self.house, scope, partial(run, scope, *words, **arguments))

    def undo(self):
        return self.store.changes.undo(self.store.changes.where()[-1])

    def wait(self, *, down=False, **length):
        """Let time pass, and return what was posted. A process that is down does its chores at the end."""
        end = self.moment + timedelta(**length)
        for chore in self.feature.chores:
            while (due := chore.next_due()) and due <= end:
                self.moment = end if down else max(due, self.moment)
                chore.run(self.moment)
        self.moment = end
        return self.sent()

    def sent(self):
        parcels = self.store.outbox.where()
        for parcel in parcels:
            self.store.outbox.delete(parcel.id)
        return [parcel.post for parcel in parcels if parcel.deed is Deed.SEND]


def receipt(result):
    return "\n".join(receipt.text for receipt in result.receipts)
