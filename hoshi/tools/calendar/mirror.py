"""A chat's events and to-dos, set against what its CalDAV server last held.

Each UID has three digests: the chat's, the server's, and the one last agreed. Whichever side differs from the
agreed one has changed. When both have, the server's version stands.
"""

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING
from uuid import NAMESPACE_URL, uuid5

from hoshi.store import Store
from hoshi.store.calendar import Connection, Event, Link
from hoshi.store.lists import Item
from hoshi.tools.calendar.todos import Task

if TYPE_CHECKING:
    from hoshi.tools.calendar.server import Remote


@dataclass(frozen=True, slots=True)
class Unsent:
    link: Link  # not stored yet, and without an href, if the server has never had it
    content: Event | Task | None  # None to delete


def rewrite(store: Store, event: Event) -> Event:
    """Store a new version of an event."""
    names = [field.name for field in fields(event) if field.name not in ("id", "chat", "person")]
    store.calendar.events.set(event.id, **{name: getattr(event, name) for name in names})
    return store.calendar.events[event.id]


class Mirror:
    def __init__(self, store: Store, connection: Connection, default_list: str) -> None:
        self._store = store
        self._events = store.calendar.events
        self._links = store.calendar.links
        self._connection = connection
        self._default_list = default_list

    def links(self) -> list[Link]:
        return self._links.where(connection=self._connection.id)

    def take(self, remote: "Remote", etag: str) -> bool:
        """Take in what the server now holds. True if that overrode a change made in the chat."""
        connection = self._connection.id
        link = (
            self._links.find(connection=connection, uid=remote.uid)
            or self._links.find(connection=connection, href=remote.href, agreed=None)
            or self._blank(remote.uid)
        )
        content = remote.content
        if content is None:
            link = self._links.find(connection=connection, href=remote.href) or link
            self.save(link, href=remote.href, etag=etag, unreadable=remote.unreadable)
            return False
        if isinstance(content, Task) and link.item is None:
            item = self._unlinked_todos().get(remote.uid)
            link = replace(link, item=item.id if item else None)
            if content.done and not item:  # finished before Hoshi saw it
                self.save(link, href=remote.href, etag=etag, unreadable=False)
                return False
        link = replace(link, uid=remote.uid)
        row = self._row(link)
        ours = _content(row)
        digest = ours.digest if ours else None
        agreed = content.digest if link.sent == content.digest else link.agreed
        changed_there = content.digest != agreed
        # An alarm or a guest added on a phone is in no digest, and must survive Hoshi's next write.
        touched_there = digest == agreed and link.etag and not link.sent
        if changed_there or touched_there:
            row = self._write(row, content)
        if row:
            link = replace(link, person=row.person, item=row.id if isinstance(row, Item) else None)
        self.save(
            replace(link, title=content.title, ical=remote.ical, agreed=content.digest, sent=None),
            href=remote.href,
            etag=etag,
            unreadable=False,
        )
        return changed_there and digest not in (agreed, content.digest)

    def drop(self, link: Link) -> None:
        """The server no longer has it. One that has changed in the chat stays, and is sent again."""
        row = self._row(link)
        if row and (content := _content(row)) and content.digest == link.agreed:
            (self._events if isinstance(row, Event) else self._store.items).delete(row.id)
        self._links.delete(link.id)

    def unsent(self) -> list[Unsent]:
        links = self.links()
        digests = self._events.digests(self._connection.chat)
        known = {link.uid for link in links}
        links += [self._blank(uid) for uid in digests if uid not in known]
        links += [self._blank(uid, item.id) for uid, item in self._unlinked_todos().items()]
        unsent = []
        for link in links:
            if link.item is None and digests.get(link.uid) == link.agreed and not link.sent:
                continue
            row = self._row(link)
            content = _content(row)
            if row and content and content.digest != link.agreed:
                unsent.append(Unsent(replace(link, person=row.person, title=content.title), content))
            elif not row and (link.agreed or link.sent):
                unsent.append(Unsent(link, None))
        return unsent

    def save(self, link: Link, **changes: object) -> Link:
        with self._store.atomic():
            self._links.delete(link.id)
            return self._links.add(replace(link, **changes))  # type: ignore[arg-type]

    def release(self) -> None:
        """End the connection. What came from the server goes, and what was made in the chat stays."""
        for link in self.links():
            if (row := self._row(link)) and not row.person:
                self.drop(link)
        self._store.calendar.connections.delete(self._connection.id)

    def _blank(self, uid: str, item: int | None = None) -> Link:
        return Link(chat=self._connection.chat, connection=self._connection.id, uid=uid, href="", item=item)

    def _row(self, link: Link) -> Event | Item | None:
        if link.item is not None:
            return self._store.items.find(id=link.item, chat=link.chat)
        return self._events.find(chat=link.chat, uid=link.uid)

    def _unlinked_todos(self) -> dict[str, Item]:
        """By a UID that comes out the same each time, so that connecting again makes no copies."""
        if not self._connection.tasks:
            return {}
        items = self._links.unlinked_todos(self._connection.chat)
        return {
            str(uuid5(NAMESPACE_URL, f"hoshi:{item.id}:{item.text}")): item
            for item in map(self._store.items.__getitem__, items)
        }

    def _write(self, row: Event | Item | None, content: Event | Task) -> Event | Item:
        chat = self._connection.chat
        if isinstance(content, Event):
            if isinstance(row, Event):
                return rewrite(self._store, replace(content, id=row.id))
            return self._events.add(replace(content, chat=chat))
        if isinstance(row, Item):
            return self._store.items.update(row, **content.changes_to(row))
        named = {name.casefold(): name for name in self._store.items.lists(chat)}
        name = named.get(content.list.casefold()) or named.get(self._default_list, self._default_list)
        item = Item(chat=chat, person=0, list=name, text=content.title, due=content.due, done=content.done)
        return self._store.items.add(item)


def _content(row: Event | Item | None) -> Event | Task | None:
    return Task.of(row) if isinstance(row, Item) else row
