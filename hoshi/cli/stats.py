"""`hoshi stats` and `hoshi labels`. Both only read, so they work while the bot runs."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from hoshi.core.errors import Problem

if TYPE_CHECKING:
    from hoshi.core.chats import Chat
    from hoshi.core.ports import Channel
    from hoshi.house import House
    from hoshi.stats import Week


def stats(
    chat: Annotated[
        str | None, typer.Option(metavar="NAME", help="One chat, by name or id. Default: all groups.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the chart to a .png, .svg or .pdf file.")
    ] = None,
) -> None:
    """Summarise the last seven days."""
    import asyncio

    from hoshi.core.words import Words
    from hoshi.stats import describe, summarise
    from hoshi.stats.chart import FORMATS, draw

    if chart and chart.suffix[1:].lower() not in FORMATS:
        raise Problem(f"--chart needs a file name that ends in .png, .svg or .pdf, not {chart.name!r}.")
    with _house() as house:
        chats = _chosen(house, chat)
        week = asyncio.run(summarise(house, chats, house.clock.now()))
        total_usd = house.store.spending.total(week.start)
    if chart:
        _save(chart, draw(week, Words(), chart.suffix[1:].lower()))
        typer.echo(f"The chart is in {chart}.", err=True)
    if as_json:
        typer.echo(json.dumps(_figures(week, chats) | {"all_chats_cost_usd": round(total_usd, 6)}))
        return
    typer.echo(describe(week, Words()).plain)
    if total_usd - week.cost_usd >= 0.005:
        typer.echo(f"\nAll chats together, private ones included, cost ${total_usd:.2f}.")


def labels(
    file: Annotated[Path, typer.Argument(help="Where to write the cases, such as labels.jsonl.")],
) -> None:
    """Export the decisions that the owner labelled with /label, as a file for `hoshi eval`."""
    import asyncio

    from hoshi.stats.cases import eval_file

    with _house() as house:
        labelled = house.store.decisions.labelled()
        if not labelled:
            raise Problem("Nothing is labelled yet. Send /label to Hoshi in a private chat.")
        _save(file, asyncio.run(eval_file(house, labelled)), mode=0o600)  # it quotes the chat
    typer.echo(f"Wrote {len(labelled)} labelled {'case' if len(labelled) == 1 else 'cases'} to {file}.")


@contextmanager
def _house() -> Iterator["House"]:
    """With no channel, since nothing is sent, and with an empty store if Hoshi has never run."""
    from hoshi import config
    from hoshi.house import House
    from hoshi.store import Store
    from scheduler.clock import SystemClock

    settings = config.load()
    with closing(Store(settings.database if settings.database.exists() else None)) as store:
        yield House(settings, store, SystemClock(), cast("Channel", None))


def _chosen(house: "House", wanted: str | None) -> list["Chat"]:
    from hoshi.cli.data import chat_named

    chats = house.store.chats
    return [chat_named(house.store, wanted)] if wanted else chats.groups() or chats.where(approved=True)


def _figures(week: "Week", chats: list["Chat"]) -> dict[str, Any]:
    return {
        "chats": [{"id": chat.address, "title": chat.title} for chat in chats],
        "start": week.start.isoformat(timespec="seconds"),
        "end": week.end.isoformat(timespec="seconds"),
        "messages": week.messages,
        "decisions": week.decisions,
        "shares": {action: count / (week.messages or 1) for action, count in week.decisions.items()},
        "days": {day.isoformat(): counts for day, counts in week.days.items()},
        "uncertain": week.uncertain,
        "failed_open": week.failed_open,
        "misses": week.misses,
        "interruptions": week.interruptions,
        "reminders": {"fired": week.reminders, "done": week.reminders_done},
        "judge_median_ms": week.judge_median_ms,
        "cost_usd": round(week.cost_usd, 6),
        "ahead": [{"at": plan.at.isoformat(timespec="seconds"), "text": plan.text} for plan in week.ahead],
    }


def _save(path: Path, data: bytes, mode: int = 0o666) -> None:
    try:
        path.touch(mode)
        path.write_bytes(data)
    except OSError as error:
        raise Problem(f"{path} cannot be written: {error.strerror}.") from None


COMMANDS: dict[str, Callable[..., None]] = {"stats": stats, "labels": labels}
