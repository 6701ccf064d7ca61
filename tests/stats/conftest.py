from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from hoshi import config
from hoshi.core.chats import Chat, Message
from hoshi.core.decisions import Action, Decision, Reason
from hoshi.house import House
from hoshi.store import Store


class Log:
    """A house with one group, whose decisions are written by hand."""

    def __init__(self, path=None, now=datetime(2027, 3, 8, 0, 0, tzinfo=UTC)):  # Sunday 18:00 in Chicago
        self.now = now
        self.store = Store(path)
        settings = config.parse({"HOSHI_TIMEZONE": "America/Chicago"})
        self.house = House(settings, self.store, SimpleNamespace(now=lambda: self.now), None)
        self.group = self.store.chats.add(Chat(address=-1, title="Familia", approved=True))

    def decide(self, action=Action.IGNORE, *, chat=None, ago=timedelta(hours=1), sure=1.0, said=(), **fields):
        chat, at = chat or self.group, self.now - ago
        said = {"name": "Ana", "text": "hello", **dict(said)}
        message = self.store.messages.add(Message(chat=chat.id, at=at, **said))
        odds = {"p_ignore": sure, "p_steer": 0, "p_new_turn": 1 - sure, "reason": Reason.CHATTER}
        return self.store.decisions.add(
            Decision(id=message.id, chat=chat.id, at=at, action=action, **odds | fields)
        )


@pytest.fixture
def log():
    log = Log()
    yield log
    log.store.close()


@pytest.fixture
def running_log(tmp_path, monkeypatch):
    """On disk and held open, as by a running bot, where the command line will look."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOSHI_HOME", str(tmp_path / "home"))
    log = Log(tmp_path / "home" / "hoshi.db", datetime.now(UTC))
    yield log
    log.store.close()
