"""Finding the running bot's data, and one chat in it, for the commands that work on them."""

from dataclasses import replace

from hoshi import config
from hoshi.config import Settings
from hoshi.core.chats import Chat
from hoshi.core.errors import Problem
from hoshi.store import Store


def settings_with_data() -> Settings:
    settings = config.load()
    if not settings.database.exists():
        raise Problem(f"There is no database at {settings.database}. Run Hoshi first, or set HOSHI_HOME.")
    return settings


def chat_named(store: Store, wanted: str | None) -> Chat:
    """By title or id; a private chat goes by its person's name. With nothing wanted, the only group."""
    chats = [_titled(store, chat) for chat in store.chats.where()]
    if not chats:
        raise Problem("Hoshi holds no chat yet.")
    if wanted:
        found = [chat for chat in chats if wanted.casefold() in (chat.title.casefold(), str(chat.address))]
    else:
        found = [chat for chat in chats if not chat.private]
    if len(found) != 1:
        raise Problem(f"Give the title or id of one of these chats: {', '.join(map(label, found or chats))}.")
    return found[0]


def label(chat: Chat) -> str:
    return f"{chat.title!r} ({chat.address})"


def _titled(store: Store, chat: Chat) -> Chat:
    person = store.people.get(chat.address) if chat.private else None
    return replace(chat, title=person.name) if person else chat
