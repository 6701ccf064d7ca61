import logging
from datetime import date

import httpx
import pytest
import radicale
import radicale.config

from hoshi.store.lists import Item
from hoshi.tools.calendar import feeds
from tests.tools.calendar_kit import MARISOL, Family, ics, refused, serving

pytestmark = pytest.mark.real_time
PASSWORD = "correct horse"
MATCH = (
    "UID:match | SUMMARY:Match | DTSTAMP:20270101T000000Z | DTSTART:20270306T160000Z | DTEND:20270306T170000Z"
)


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path)


class Feed:
    status, text, asked = "200 OK", ics(MATCH, head="X-WR-CALNAME:Club\n"), 0

    def __call__(self, environ, respond):
        self.asked += 1
        respond(self.status, [])
        return [self.text.encode()]


@pytest.fixture
def feed():
    feed = Feed()
    with serving(feed) as address:
        feed.address = f"{address}/private-s3cret/basic.ics"
        yield feed


class Dav:
    """Radicale, which can be down, decline writes, or lose its answer to one."""

    trouble = ""
    writes = 0

    def __init__(self, folder):
        (folder / "users").write_text(f"ben:{PASSWORD}")
        auth = {
            "type": "htpasswd",
            "htpasswd_filename": str(folder / "users"),
            "htpasswd_encryption": "plain",
        }
        storage = {"filesystem_folder": str(folder / "dav")}
        settings = radicale.config.load()
        settings.update({"auth": {**auth, "delay": "0"}, "storage": storage}, "test")
        self.radicale = radicale.Application(settings)

    def __call__(self, environ, respond):
        environ["PATH_INFO"] = environ["PATH_INFO"].encode("latin-1").decode()  # as its own server does
        writing = environ["REQUEST_METHOD"] in ("PUT", "DELETE")
        self.writes += writing
        if self.trouble == "lost" and writing:
            self.radicale(environ, lambda *_: None)
        elif not (self.trouble == "down" or (self.trouble == "read only" and writing)):
            return self.radicale(environ, respond)
        else:
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        respond("403 Forbidden" if self.trouble == "read only" else "502 Bad Gateway", [])
        return []

    def text(self):
        return self.phone.get("/ben/home/").text

    def edit(self, old, new):
        """As a phone would, to the only object there."""
        (href,) = [part.partition("<")[0] for part in self.listing().split("href>") if ".ics<" in part]
        text = self.phone.get(href).text
        assert old in text
        self.phone.put(href, content=text.replace(old, new)).raise_for_status()

    def listing(self):
        return self.phone.request("PROPFIND", "/ben/home/", headers={"Depth": "1"}).text


@pytest.fixture
def dav(tmp_path):
    dav = Dav(tmp_path)
    with serving(dav) as dav.address, httpx.Client(base_url=dav.address, auth=("ben", PASSWORD)) as dav.phone:
        dav.phone.request("MKCALENDAR", "/ben/home/").raise_for_status()
        yield dav


@pytest.fixture
async def connected(family, dav):
    await connect(family, dav.address)
    await family.chores()


async def connect(family, address, password=PASSWORD):
    return await family.command("calendar", f"connect Casa Ruiz {address} ben {password}", family.private)


async def subscribe(family, address, group="casa ruiz"):
    return await family.command("calendar", f"subscribe {group} {address}", family.private)


async def later(family):
    family.wait(minutes=6)
    await family.chores()


async def test_only_the_owner_connects_and_only_in_private(family, feed):
    with refused("calendar.not_in_groups"):
        await family.command("calendar", f"subscribe Casa Ruiz {feed.address}")
    with refused("core.owner_only"):
        chat = family.house.private_chat(MARISOL.id)
        await family.command("calendar", f"suscribir aquí {feed.address}", chat, MARISOL)
    with refused("calendar.usage"):
        await family.command("calendar", "conect dav.example.org ben hunter2", family.private)
    assert (family.removed(), feed.asked, family.store.calendar.connections.count()) == (3, 0, 0)


async def test_the_group_is_never_guessed(family, feed):
    for group in ("", "Casa"):
        with refused("calendar.which_chat"):
            await subscribe(family, feed.address, group)


def test_addresses_must_be_encrypted():
    assert feeds.secure("WEBCAL://example.org/a.ics") == "https://example.org/a.ics"
    for address in ("http://example.org/a.ics", "file:///a.ics", "https://", "https://[oops"):
        with refused("calendar.bad_address"):
            feeds.secure(address)


async def test_a_feed_is_cached_and_shown_only_in_its_chat(family, feed):
    for _ in range(2):
        assert (
            await subscribe(family, feed.address)
        ).text == "Everyone in Casa Ruiz can now see Club: one event."
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 10:00 Match"]
    assert "Clashes with Match" in (await family.add("Vet", "2027-03-06T10:30")).text
    assert "Match" not in (await family.call("agenda", family.private, start="2027-03-06")).text
    assert (feed.asked, family.store.calendar.connections.count()) == (2, 1)
    feed.text = feed.text.replace("Match", "Final")
    family.wait(minutes=6)
    assert "03-06 10:00 Final" in await family.days("2027-03-06", "2027-03-06")
    await family.command("calendar", "remove 1", family.private)
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 10:30 Vet"]


@pytest.mark.parametrize(
    "fault",
    [
        {"status": "404 Not Found"},
        {"text": "<html>Sign in"},
        {"text": " " * 5_000_001},
        {"text": ics("UID:x")},
    ],
    ids=["gone", "not a calendar", "too large", "a broken event"],
)
async def test_a_failing_feed_never_gives_a_free_day(family, feed, fault, caplog):
    caplog.set_level(logging.DEBUG)
    said = [(await subscribe(family, feed.address)).plain]
    vars(feed).update(fault)
    family.wait(minutes=6)
    said.append((await family.command("calendar", "", family.private)).plain)
    said.append((await family.command("agenda", "today")).text)
    assert said[-1] == "⚠️ I couldn't reach or fully read Club, so events may be missing."
    said.append((await family.call("agenda", start="2027-03-02")).text)
    assert "do not say that any time is free" in said[-1] and "No events" not in said[-1]
    assert "s3cret" not in "".join(said) + caplog.text


async def test_a_wrong_password_stores_nothing(family, dav):
    with refused("calendar.denied"):
        await connect(family, dav.address, "wrong")
    assert (family.store.calendar.connections.count(), family.removed()) == (0, 1)


async def test_the_owner_chooses_among_several_calendars(family, dav):
    dav.phone.request("MKCALENDAR", "/ben/work/")
    with refused("calendar.which_calendar"):
        await connect(family, dav.address)
    await connect(family, dav.address + "#2")
    await connect(family, dav.address + "/ben/work")
    with refused("calendar.one_caldav"):
        await connect(family, dav.address + "/ben/home/")


async def test_the_server_follows_changes_and_their_undo(family, dav, connected):
    added = await family.add("Función; a, b", "2027-03-06T17:00", repeat="FREQ=WEEKLY;UNTIL=20270501")
    await family.chores()
    assert "DTSTART;TZID=America/Chicago:20270306T170000" in dav.text()
    moved = await family.call("change_event", id=1, on="2027-03-13", start="2027-03-14T09:00")
    await later(family)
    assert "20270314T090000" in dav.text()
    family.undo(moved)
    await family.chores()
    assert "20270314T090000" not in dav.text()
    await later(family)
    family.undo(added)
    await family.chores()
    assert "VEVENT" not in dav.text() and family.posts() == []


async def test_an_event_from_a_phone_can_be_moved_and_cancelled(family, dav, connected):
    dav.phone.put("/ben/home/my match@phone é.ics", content=ics(MATCH))
    family.wait(minutes=1)
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 10:00 Match"]
    dav.edit("SUMMARY", "CLASS:PRIVATE\r\nSUMMARY")
    family.wait(minutes=1)
    await family.call("change_event", id=1, start="2027-03-07T10:00")
    await family.chores()
    assert "20270307T100000" in dav.text() and "CLASS:PRIVATE" in dav.text()
    cancelled = await family.call("change_event", id=1, cancel=True)
    await family.chores()
    assert "Match" not in dav.text()
    family.undo(cancelled)
    await family.chores()
    assert dav.text().count("Match") == 1


async def test_what_a_phone_deletes_goes(family, dav, connected):
    dav.phone.put("/ben/home/match.ics", content=ics(MATCH))
    await later(family)
    assert family.events.count() == 1
    dav.phone.delete("/ben/home/match.ics")
    await later(family)
    assert family.events.count() == 0


async def test_a_change_on_both_sides_is_reported(family, dav, connected):
    await family.add("Vet", "2027-03-06T17:00")
    await family.chores()
    await family.call("change_event", id=1, title="Groomer")
    dav.edit("SUMMARY:Vet", "SUMMARY:Dentist")
    await family.chores()
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 17:00 Dentist"]
    assert ["Changed both" in post.text for post in family.posts()] == [True]


@pytest.mark.parametrize("trouble", ["down", "read only", "lost"])
async def test_a_failed_write_is_reported_once_and_ends_in_one_copy(family, dav, connected, trouble, caplog):
    caplog.set_level(logging.DEBUG)
    dav.trouble = trouble
    await family.add("Vet", "2027-03-06T17:00")
    await family.chores()
    await later(family)
    assert ["Vet" in post.text for post in family.posts()].count(True) == 1
    dav.trouble = ""
    await later(family)
    assert len(family.posts()) == 2 and "up to date again" in family.posts()[1].text
    ours = [record.getMessage() for record in caplog.records if record.name != "radicale"]
    assert not any(dav.address in line or PASSWORD in line for line in ours)
    assert (dav.text().count("SUMMARY:Vet"), family.events.count()) == (1, 1)
    assert trouble != "lost" or dav.writes == 1


async def test_undo_follows_a_write_whose_answer_was_lost(family, dav, connected):
    dav.trouble = "lost"
    added = await family.add("Vet", "2027-03-06T17:00")
    await family.chores()
    dav.trouble = ""
    family.undo(added)
    await family.chores()
    assert "Vet" not in dav.text() and family.events.count() == 0


async def test_an_outage_deletes_nothing_and_shows_in_the_agenda(family, dav, connected):
    await family.add("Vet", "2027-03-06T17:00")
    await family.chores()
    dav.trouble = "down"
    await later(family)
    text = (await family.command("agenda")).text
    assert "Vet" in text and "couldn't reach" in text and family.posts() == []


async def test_ticks_go_both_ways(family, dav, connected):
    items = family.store.items
    items.add(Item(chat=family.group.id, person=1, list="shopping", text="milk"))
    todo = items.add(
        Item(chat=family.group.id, person=1, list="jobs", text="Bins", assignee="Teo", due=date(2027, 3, 2))
    )
    await family.chores()
    assert "SUMMARY:Bins (Teo)" in dav.text() and "20270302" in dav.text() and "milk" not in dav.text()
    dav.edit("STATUS:NEEDS-ACTION", "STATUS:COMPLETED\r\nDESCRIPTION:Blue one")
    await later(family)
    assert (items[todo.id].done, items[todo.id].text, items[todo.id].assignee) == (True, "Bins", "Teo")
    items.set(todo.id, done=False)
    await family.chores()
    assert "NEEDS-ACTION" in dav.text() and "Blue one" in dav.text()
    items.delete(todo.id)
    await family.chores()
    assert "VTODO" not in dav.text() and family.posts() == []


async def test_only_open_tasks_come_from_a_phone(family, dav, connected):
    for name, more in (
        ("Open", "DUE:20270303T020000Z"),
        ("Done", "STATUS:COMPLETED"),
        ("Weekly", "DTSTART:20270303T020000Z | RRULE:FREQ=WEEKLY"),
    ):
        task = ics(f"UID:{name} | SUMMARY:{name} | {more}").replace("VEVENT", "VTODO")
        dav.phone.put(f"/ben/home/{name}.ics", content=task).raise_for_status()
    await later(family)
    assert [(item.text, item.due) for item in family.store.items.where()] == [("Open", date(2027, 3, 2))]
    assert dav.text().count("BEGIN:VTODO") == 3


async def test_disconnecting_and_connecting_again_loses_and_doubles_nothing(family, dav, connected):
    dav.phone.put("/ben/home/match.ics", content=ics(MATCH))
    await family.add("Vet", "2027-03-06T17:00")
    family.store.items.add(Item(chat=family.group.id, person=1, list="jobs", text="Bins", assignee="Teo"))
    await later(family)
    await family.command("calendar", "remove 1", family.private)
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 17:00 Vet"]
    await connect(family, dav.address)
    await family.chores()
    assert (family.events.count(), family.store.items.count(), dav.text().count("SUMMARY")) == (2, 1, 3)
    assert family.posts() == []


async def test_forgetting_a_persons_rows_deletes_nothing_on_the_server(family, dav, connected):
    await family.add("Vet", "2027-03-06T17:00", person=MARISOL)
    await family.chores()
    for table in (family.events, family.store.calendar.links):
        table.delete(table.find(person=MARISOL.id).id)
    await family.chores()
    assert "Vet" in dav.text() and [event.person for event in family.events.where()] == [0]
