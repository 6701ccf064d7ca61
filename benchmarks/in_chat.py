"""Each chat command and each tool, used through Telegram."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from itertools import cycle
from typing import Any
from zoneinfo import ZoneInfo

from benchmarks.household import calendar_file, chatter
from benchmarks.rig import QUESTION, Rig
from benchmarks.timing import Timing, untimed
from tests.standins.claude import Request, call
from tests.standins.telegram_chats import Chat, File

GROUPS = 4  # taken in turn, which keeps each within Telegram's flood limits
_QUIET_SECONDS = 0.6
_BUSY = "SELECT 1 FROM jobs UNION SELECT 1 FROM outbox UNION SELECT 1 FROM erasures"


async def timed(rig: Rig, act: Callable[[], object]) -> Timing:
    """Until the last thing that the chat is shown. Stalls count until the bot has nothing left to do."""
    shown, began, cpu = rig.telegram.shown, time.perf_counter(), rig.cpu_seconds()
    act()
    await rig.until(lambda: shown and shown[-1] > began)
    await rig.until(lambda: time.perf_counter() > shown[-1] + _QUIET_SECONDS and not rig.rows(_BUSY), 300)
    return Timing(shown[-1] - began, rig.cpu_seconds() - cpu, *rig.longest_stall(began))


async def commands(rig: Rig, scale: int) -> dict[str, Timing]:
    ben, groups, timings = rig.people[0], cycle(rig.groups), {}

    async def say(text: str, name: str = "", chat: Chat | None = None, **options: Any) -> Chat:
        chat = chat or next(groups)
        timings[name or text] = await timed(rig, partial(chat.say, ben, text, **options))
        return chat

    async def press(chat: Chat, name: str, index: int = 0) -> None:
        data = chat.last.keyboard[index][0]["callback_data"]
        timings[f"  {name}"] = await timed(rig, partial(chat.press, ben, chat.last, data=data))

    for text in ("/help", "/start", "/mode", "/mode normal", "/pace", "/settings", "/settings zone lisbon"):
        await say(text)
    for text in ("/settings brief 7am", "/stop", "/notebook", "/memory", "/reminders", "/agenda", "/stats"):
        await say(text)
    await say("/agenda month")
    await say(f"/remind in 3 hours {'bins ' * 4 * scale}", "/remind in 3 hours …")
    group = await say("/remind every 2 weeks on mon at 7pm piano", "/remind every 2 weeks …")
    await press(group, "its button")
    await say(f"/list add {', '.join(f'extra {n}' for n in range(3 * scale))}", "/list add …")
    await press(await say("/list"), "tick an item")
    group = await say(QUESTION, "a mention")
    await say("/why", chat=group, reply_to=group.last.reply_to or group.last)
    for text in ("/calendar", "/label"):
        await say(text, chat=rig.telegram.private(ben))
    group = await say("/forget")
    await press(group, "choose this chat's data", 1)
    await press(group, "erase it")
    return timings | untimed((f"/{name}" for name in rig.telegram.commands["default", ""]), timings)


async def use(rig: Rig, group: Chat, tool: str, /, **arguments: Any) -> Timing:
    """The model calls the tool, and then answers."""
    rig.model.script(call(tool, **arguments))
    timing = await timed(rig, partial(group.say, rig.people[0], QUESTION))
    results = Request(rig.model.sent[-1].body).blocks("tool_result")
    refusals = [str(result["content"]) for result in results if result.get("is_error")]
    return replace(timing, fault=f"REFUSED: {refusals[0][:80]}") if refusals else timing


async def import_calendar(rig: Rig, group: Chat, events: int, label: str) -> Timing:
    file = File(calendar_file(events, label), "school.ics", "text/calendar")
    timing = await use(rig, group, "import_calendar", message=await _share(rig, group, document=file))
    if len(rig.rows("SELECT 1 FROM events WHERE uid LIKE ?", f"{label}-%")) < events:
        return replace(timing, fault=timing.fault or "NOT IMPORTED")
    return timing


async def tools(rig: Rig, scale: int) -> dict[str, Timing]:
    groups, timings = cycle(rig.groups), {}
    today = datetime.now(ZoneInfo(rig.env["HOSHI_TIMEZONE"])).date()
    several = chatter()[: 3 * scale]

    def day(ahead: int) -> date:
        return today + timedelta(ahead)

    async def run(tool: str, name: str = "", group: Chat | None = None, **arguments: Any) -> None:
        timings[f"{tool} {name}"] = await use(rig, group or next(groups), tool, **arguments)

    def first(table: str) -> tuple[Chat, int]:
        group = next(groups)
        return group, min(_ids(rig, group, table))

    timings["no tool, first answer"] = await timed(rig, partial(next(groups).say, rig.people[0], QUESTION))
    await run("set_reminder", text="bins " * 4 * scale, when="next friday at 8", repeat="weekly")
    await run("list_reminders")
    group, id = first("reminders")
    await run("change_reminder", group=group, id=id, when=f"{day(3)}T09:00")
    group, id = first("reminders")
    await run("cancel_reminders", group=group, ids=list(range(id, id + scale)))
    await run("edit_list", add=several)
    await run("show_list")
    await run("remember", add=several)
    await run("search_chat", "rare word", query="heron")
    await run("search_chat", "common words", query="the you and it")
    await run("search_chat", "catch up", since=f"{day(-7 * scale)}T00:00")
    await run("agenda", start=str(today), end=str(day(7 * scale)))
    await run("add_event", title="Swim", start=f"{day(2)}T17:00", repeat="FREQ=WEEKLY")
    group, id = first("events")
    await run("change_event", group=group, id=id, title="Choir")
    timings["import_calendar"] = await import_calendar(rig, next(groups), 50 * scale, "Term")
    group = next(groups)
    photo = b"\xff\xd8\xff" + bytes(300_000 * scale)
    await run("open_message", group=group, message=await _share(rig, group, photo=photo))
    await run("note", text=several[0])
    group, id = first("notebook")
    await run("close", group=group, notes=[id])
    await run("show_steps", steps=several[:12])
    await run("hand_off", brief=" ".join(several))
    ((next_message,),) = rig.rows("SELECT seq + 1 FROM sqlite_sequence WHERE name = 'messages'")
    await run("reply", message=next_message, text=" ".join(several))
    await run("stay_silent")
    offered = [tool["name"] for tool in rig.model.sent[-1].body["tools"] if "input_schema" in tool]
    return timings | untimed(offered, timings)


def _ids(rig: Rig, group: Chat, table: str, condition: str = "1") -> list[int]:
    sql = f"SELECT id FROM {table} WHERE chat = (SELECT id FROM chats WHERE address = ?) AND {condition}"
    return [id for (id,) in rig.rows(sql, group.id)]


async def _share(rig: Rig, group: Chat, **content: Any) -> int:
    """Hoshi's id for a message that asks nothing of it."""
    message = group.say(rig.people[1], **content)
    (id,) = await rig.until(lambda: _ids(rig, group, "messages", f"ref = {message.id} AND NOT pending"))
    return int(id)
