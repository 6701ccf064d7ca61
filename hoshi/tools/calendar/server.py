"""One calendar on a CalDAV server. Slow: import and call it in a thread."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote, urljoin, urlsplit

import icalendar
from caldav.davclient import DAVClient
from caldav.lib.error import AuthorizationError

from hoshi.core.errors import Refused
from hoshi.core.words import clip
from hoshi.store.calendar import Event, Link
from hoshi.tools.calendar import ics
from hoshi.tools.calendar.occurrences import NAME_LENGTH, TEXT_LENGTH
from hoshi.tools.calendar.patience import patience
from hoshi.tools.calendar.todos import Task

SECONDS = 10
MOST_OBJECTS = 5000
ETAG = "{DAV:}getetag"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Offered:
    """A calendar that an account has."""

    name: str
    address: str
    tasks: bool


@dataclass(frozen=True, slots=True)
class Remote:
    href: str
    uid: str
    content: Event | Task | None = None  # None for what Hoshi does not keep, such as a journal entry
    ical: str = ""
    unreadable: bool = False


@contextmanager
def _asking() -> Iterator[None]:
    """The library's errors are of many kinds, and their text holds addresses."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        log.warning("A CalDAV request failed (%s)", type(error).__name__)
        denied = isinstance(error, AuthorizationError)
        raise Refused("calendar.denied" if denied else "calendar.unreachable") from None


class Server:
    """Every method raises `Refused` when the server fails. An href is a decoded path."""

    def __init__(self, address: str, user: str, password: str) -> None:
        for library in ("caldav", "niquests", "urllib3", "urllib3_future"):  # they log addresses
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        self._address = address.rstrip("/") + "/"
        with _asking():
            self._client: Any = DAVClient(
                address, username=user, password=password, timeout=SECONDS, rate_limit_handle=False
            )

    def close(self) -> None:
        self._client.close()

    def calendars(self) -> list[Offered]:
        """The one at this address, or else all of the account's that hold events."""
        with _asking():
            found = sorted(self._client.get_calendars(), key=lambda calendar: str(calendar.url))
            here = [one for one in found if _path(one.url).rstrip("/") == _path(self._address).rstrip("/")]
            return [
                Offered(clip(one.get_display_name() or "", NAME_LENGTH), str(one.url), "VTODO" in holds)
                for one in here or found
                if "VEVENT" in (holds := one.get_supported_components())
            ]

    def etags(self) -> dict[str, str]:
        with _asking():
            response = self._client.propfind(self._address, props=[ETAG], depth=1)
            if response.status != HTTPStatus.MULTI_STATUS:  # anything else would read as an empty calendar
                raise Refused("calendar.unreachable")
            etags = {result.href: result.properties.get(ETAG) or "" for result in response.results}
        own = _path(self._address).rstrip("/")
        if len(etags) > MOST_OBJECTS + 1:
            raise Refused("calendar.too_many", most=MOST_OBJECTS)
        return {href: etag for href, etag in etags.items() if href != own and not href.endswith("/")}

    def fetch(self, hrefs: Sequence[str], now: datetime) -> list[Remote]:
        with _asking():
            calendar = self._client.calendar(url=self._address)
            found = calendar.multiget([calendar.url.join(self._url(href)) for href in hrefs])
            texts = {_path(one.url): one.data for one in found}
        return [_remote(href, texts.get(href) or "", now) for href in hrefs]

    def href_for(self, name: str) -> str:
        return f"{_path(self._address)}{name}.ics"

    def put(self, link: Link, content: Event | Task, now: datetime) -> tuple[str, str] | None:
        """The new ETag and text, or None if declined. It never overwrites what Hoshi has not seen."""
        condition = {"If-Match": link.etag} if link.etag else {} if link.agreed else {"If-None-Match": "*"}
        with _asking():
            ical = content.ical if isinstance(content, Event) else _with_task(link, content, now)
            headers = {"Content-Type": "text/calendar; charset=utf-8", **condition}
            try:
                response = self._client.put(self._url(link.href), ics.export(ical).decode(), headers)
            except AuthorizationError:
                return None
        return (response.headers.get("ETag", ""), ical) if 200 <= response.status < 300 else None

    def delete(self, link: Link) -> bool:
        with _asking():
            try:
                response = self._client.delete(self._url(link.href), link.etag and {"If-Match": link.etag})
            except AuthorizationError:
                return False
        return bool(200 <= response.status < 300 or response.status == HTTPStatus.NOT_FOUND)

    def _url(self, href: str) -> str:
        return urljoin(self._address, quote(href, safe="/:@"))


def _path(url: object) -> str:
    return unquote(urlsplit(str(url)).path)


def _remote(href: str, ical: str, now: datetime) -> Remote:
    try:
        contents = ics.read(ical, now, most=1)
        if contents.events:
            return Remote(href, contents.events[0].uid, contents.events[0])
        with patience(ics.FOR_A_SERIES):
            todos = ics.parse(ical)[0].todos
            # Ticking a repeating task here would finish the whole series there.
            if todos and "RRULE" not in todos[0]:
                return Remote(href, str(todos[0]["UID"]), _task(todos[0], now.tzinfo or UTC), ical)
        return Remote(href, href, unreadable=bool(contents.skipped))
    except (Refused, TimeoutError, *ics.MALFORMED):
        return Remote(href, href, unreadable=True)


def _task(todo: ics.Part, zone: tzinfo) -> Task:
    due: date | None = todo["DUE"].dt if "DUE" in todo else None
    if isinstance(due, datetime):
        due = (due.astimezone(zone) if due.tzinfo else due).date()
    status = ics.text_of(todo, "STATUS").upper()
    done = status in ("COMPLETED", "CANCELLED") if status else "COMPLETED" in todo
    return Task(ics.text_of(todo, "SUMMARY"), due, done, clip(next(iter(todo.categories), ""), NAME_LENGTH))


def _with_task(link: Link, task: Task, now: datetime) -> str:
    """The server's own text with only what differs changed, so that notes and alarms stay."""
    if link.ical:
        (calendar,) = ics.parse(link.ical)
        parts, todo = calendar.subcomponents, calendar.todos[0]
    else:
        todo = icalendar.Todo({"UID": link.uid, "STATUS": "NEEDS-ACTION"})
        todo.add("CATEGORIES", [task.list])
        parts = [todo]
    old = _task(todo, now.tzinfo or UTC)
    ics.put(todo, "DTSTAMP", now.astimezone(UTC))
    if old.title != clip(task.title, TEXT_LENGTH):
        ics.put(todo, "SUMMARY", task.title)
    if old.due != task.due:
        todo.pop("DTSTART", None)  # it would have to be of the same type, and earlier
        ics.put(todo, "DUE", task.due)
    if old.done != task.done:
        ics.put(todo, "STATUS", "COMPLETED" if task.done else "NEEDS-ACTION")
        ics.put(todo, "COMPLETED", task.done and now.astimezone(UTC))
        ics.put(todo, "PERCENT-COMPLETE", task.done and 100)
    return ics.wrap(parts)
