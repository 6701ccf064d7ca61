"""`/calendar`, by which the owner joins chats to outside calendars. No reply ever repeats an address."""

import asyncio
import re
from urllib.parse import urldefrag

from hoshi.core.chats import Chat
from hoshi.core.errors import Refused
from hoshi.core.posts import Post
from hoshi.core.words import LANGUAGES, Words
from hoshi.house.features import Scope
from hoshi.store.calendar import Connection, Kind
from hoshi.tools.calendar.diary import Diary
from hoshi.tools.calendar.feeds import secure
from hoshi.tools.calendar.sync import opened

VERBS = ("list", "subscribe", "connect", "remove")
MOST_CONNECTIONS = 10  # for one chat
_ADDRESS = re.compile(r"(?<!\S)[a-z]+://\S+", re.IGNORECASE)


class Connecting:
    def __init__(self, diary: Diary) -> None:
        self._diary = diary
        self._house = diary.house
        self._connections = diary.house.store.calendar.connections

    async def command(self, scope: Scope, text: str) -> Post:
        word, *others = text.split(maxsplit=1) or ["list"]
        verb, rest = _verb(word), "".join(others).strip()
        allowed = scope.chat.private and scope.person.id == self._house.owner
        harmless = verb in ("list", "remove") and "://" not in text
        # First, and whatever follows: a mistyped command holds the same secrets as a good one.
        if not harmless:
            with self._house.store.atomic():
                self._house.remove(scope.message)
        if not allowed:
            raise Refused("core.owner_only" if scope.chat.private or harmless else "calendar.not_in_groups")
        if verb == "list":
            return self._list(scope)
        if verb == "remove":
            return await self._remove(scope, rest)
        found = _ADDRESS.search(rest)
        if not (verb and found):
            raise Refused("calendar.usage")
        chat, address = self._chat(scope, rest[: found.start()]), secure(found[0])
        login = rest[found.end() :].split(maxsplit=1)
        if len(login) != (2 if verb == "connect" else 0):
            raise Refused("calendar.usage")
        if self._connections.count(chat=chat.id) >= MOST_CONNECTIONS:
            raise Refused("calendar.too_many_connections", most=MOST_CONNECTIONS)
        if login:
            return await self._connect(scope, chat, address, *login)
        return await self._subscribe(scope, chat, address)

    def _list(self, scope: Scope) -> Post:
        lines = [
            scope.words(
                f"calendar.{one.kind}_line", id=one.id, name=one.name, chat=self._title(scope, one.chat)
            )
            for one in self._connections.where()
        ]
        listed = "\n".join(lines) or scope.words("calendar.no_connections")
        return Post(f"{listed}\n\n{scope.words('calendar.usage')}", title=scope.words("calendar.connections"))

    async def _subscribe(self, scope: Scope, chat: Chat, address: str) -> Post:
        self._diary.feeds.forget(address)
        copy = await self._diary.feeds.get(address)
        if copy.failure:
            self._diary.feeds.forget(address)
            raise copy.failure
        name = copy.name or scope.words("calendar.unnamed")
        if not self._connections.find(chat=chat.id, address=address):
            feed = Connection(
                chat=chat.id, person=scope.person.id, kind=Kind.FEED, name=name, address=address
            )
            with self._house.store.atomic():
                self._connections.add(feed)
        title = self._title(scope, chat.id)
        text = scope.words("calendar.subscribed", name=name, chat=title, count=len(copy.events))
        if copy.skipped:
            text += " " + scope.words("calendar.import_skipped", count=copy.skipped)
        return Post(text)

    async def _connect(self, scope: Scope, chat: Chat, address: str, user: str, password: str) -> Post:
        address, choice = urldefrag(address)
        async with opened(address, user, password) as server:
            offered = await asyncio.to_thread(server.calendars)
        numbered = {str(number): calendar for number, calendar in enumerate(offered, 1)}
        if not offered:
            raise Refused("calendar.no_calendars")
        calendar = numbered.get(choice) if choice or len(offered) > 1 else offered[0]
        if calendar is None:
            names = "\n".join(f"#{number} {one.name}" for number, one in numbered.items())
            raise Refused("calendar.which_calendar", names=names)
        name = calendar.name or scope.words("calendar.unnamed")
        with self._house.store.atomic():
            connection = self._connections.find(chat=chat.id, kind=Kind.CALDAV) or self._connections.add(
                Connection(
                    chat=chat.id,
                    person=scope.person.id,
                    kind=Kind.CALDAV,
                    name=name,
                    address=secure(calendar.address),
                )
            )
            if connection.address != calendar.address:
                raise Refused("calendar.one_caldav", id=connection.id)
            self._connections.set(
                connection.id, name=name, user=user, password=password, tasks=calendar.tasks, due=scope.now
            )
        key = "calendar.connected" if calendar.tasks else "calendar.connected_without_tasks"
        return Post(scope.words(key, name=name, chat=self._title(scope, chat.id)))

    async def _remove(self, scope: Scope, number: str) -> Post:
        connection = self._connections.get(int(number)) if re.fullmatch(r"[0-9]{1,9}", number) else None
        if connection is None:
            raise Refused("calendar.no_connection")
        await self._diary.sync.disconnect(connection)
        self._diary.feeds.forget(connection.address)
        return Post(scope.words("calendar.removed", name=connection.name))

    def _chat(self, scope: Scope, name: str) -> Chat:
        """Never a guess, since the wrong group would see the calendar."""
        name = name.strip().strip('"“”«»').casefold()
        if name in (Words(language)("calendar.here_word") for language in LANGUAGES):
            return scope.chat
        groups = self._house.store.chats.groups()
        named = [chat for chat in groups if name in (chat.title.casefold(), str(chat.address))]
        if len(named) != 1 or not name:
            listed = ", ".join(f"{chat.title} ({chat.address})" for chat in groups) or "-"
            raise Refused("calendar.which_chat", groups=listed)
        return named[0]

    def _title(self, scope: Scope, id: int) -> str:
        chat = self._house.store.chats[id]
        return scope.words("calendar.this_chat") if id == scope.chat.id else chat.title or str(chat.address)


def _verb(word: str) -> str | None:
    spellings = {Words(language)(f"calendar.{verb}_word"): verb for language in LANGUAGES for verb in VERBS}
    return spellings.get(word.casefold())
