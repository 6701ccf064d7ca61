"""Ways to try Hoshi without Telegram: the tour, `hoshi chat`, `hoshi replay` and the evals."""

import asyncio
import json
import logging
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoshi.core.errors import Problem

if TYPE_CHECKING:
    from rich.progress import Progress

    from hoshi.config import Settings
    from hoshi.core.decisions import Decision
    from hoshi.offline.export import Export, ExportedMessage

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def tour() -> None:
    from hoshi.channels.terminal import Screen
    from hoshi.offline.tour import give_tour

    asyncio.run(give_tour(Screen()))


def chat() -> None:
    """Be a family in the terminal, and see each decision. Nothing is saved."""
    from hoshi.offline.chat import converse

    converse(_settings(None))


def replay(
    file: Annotated[Path, typer.Argument(help="A Telegram Desktop export: result.json or its folder.")],
    chat: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which chat of the export. Default: its largest group.")
    ] = None,
    judge: Annotated[
        str, typer.Option(metavar="NAME", help="local, or jev or claude, which are sent the chat.")
    ] = "local",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept a hosted judge's cost unasked.")] = False,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report as a web page.")] = None,
) -> None:
    """See what Hoshi would have done in an exported chat. By default nothing leaves this computer."""
    from hoshi.channels.terminal import printable
    from hoshi.offline import replay as replaying
    from hoshi.offline.export import read_export
    from hoshi.offline.replay.page import Page

    settings = _settings(judge)
    html = _page_path(html, file) if html else None
    export = read_export(file, chat)
    if export.picked and chat is None:
        took = f"Took {export.title!r} of {len(export.others) + 1} chats; --chat picks another."
        typer.echo(took, err=as_json)
    if settings.judge != "local":
        _agree_to_cost(export, settings, agreed=yes)
    page = Page()
    with _progress() as progress:
        bar = progress.add_task("Replaying", total=len(export.messages))

        def observe(message: "ExportedMessage", decision: "Decision | None") -> None:
            progress.advance(bar)
            if html:
                page.add(message, decision)

        tally = replaying.replay(export, settings, observe)
    typer.echo(json.dumps(tally.as_json()) if as_json else printable(tally.as_text()))
    if html:
        try:
            with html.open("w", encoding="utf-8") as out:
                page.write(tally, out)
        except OSError as error:
            raise Problem(f"Cannot write {html}: {error.strerror}.") from None
        typer.echo(f"The page is in {html}.", err=as_json)
    elif tally.total and not as_json:
        typer.echo("Add --html report.html to see each decision and its reason.")


def evaluate(
    file: Annotated[Path, typer.Argument(help="Cases, one JSON object on each line.")],
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="jev, claude or local. Default: as in the settings.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure the whole gate on labelled cases."""
    from hoshi.offline.evaluate import decide_all, report
    from hoshi.offline.evaluate.cases import Case, read_cases

    settings, cases = _settings(judge), read_cases(file, Case)
    with _progress() as progress:
        bar = progress.add_task(f"Judging with {settings.judge}", total=len(cases))
        run = asyncio.run(decide_all(cases, settings, lambda: progress.advance(bar)))
    if as_json:
        typer.echo(json.dumps(report.as_json(run)))
    else:
        report.show(run)


def evaluate_busy(file: Annotated[Path, typer.Argument(help="Cases, such as evals/busy.jsonl.")]) -> None:
    """Measure what the main model does with messages that arrive mid-job. Calls it for real."""
    from hoshi.offline.evaluate.busy import BusyCase, report, try_case
    from hoshi.offline.evaluate.cases import read_cases

    settings, cases = _settings(None), read_cases(file, BusyCase)
    if not settings.anthropic_key:
        raise Problem("This measures the main model, so it needs ANTHROPIC_API_KEY.")
    with _progress() as progress:
        tracked = progress.track(cases, description=f"Asking {settings.model}")
        trials = [asyncio.run(try_case(case, settings)) for case in tracked]
    typer.echo("\n".join(report(trials)))


COMMANDS: dict[str, Callable[..., None]] = {
    "chat": chat,
    "replay": replay,
    "eval": evaluate,
    "eval-busy": evaluate_busy,
}


def _settings(judge: str | None) -> "Settings":
    from hoshi import config

    if judge is not None and judge.lower() not in config.JUDGES:
        raise Problem(f"--judge must be jev, claude or local, not {judge!r}.")
    settings = config.load(HOSHI_JUDGE=judge or "")
    _log_quietly(settings)
    return settings


def _log_quietly(settings: "Settings") -> None:
    """Only errors, except that a judge that is down says why, once."""
    from hoshi.app.logs import configure_logging

    configure_logging(replace(settings, log_level="error"))
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        known = record.getMessage() in said
        said.add(record.getMessage())
        return not known

    panel = logging.getLogger("hoshi.judges.panel")
    panel.setLevel(logging.WARNING)
    panel.addFilter(is_new)


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=4, redirect_stdout=False)


def _page_path(html: Path, export: Path) -> Path:
    """A mistake here should show before the slow part."""
    html = html.expanduser()
    if html.is_dir() or not html.parent.is_dir():
        raise Problem(f"--html needs a file name in a folder that exists, not {str(html)!r}.")
    if html.suffix.lower() == ".json" or html.resolve() == export.expanduser().resolve():
        raise Problem(
            f"--html would write a web page over {str(html)!r}. Give it a name such as report.html."
        )
    return html


def _agree_to_cost(export: "Export", settings: "Settings", *, agreed: bool) -> None:
    from hoshi.offline.replay.cost import JUDGE_NAMES, dollars, judgment_usd

    count = sum(bool(message.text.strip()) for message in export.messages)
    usd = count * judgment_usd(settings.judge, settings.judge_model)
    typer.echo(
        f"This sends {count:,} messages to {JUDGE_NAMES[settings.judge]}, one at a time."
        f" Estimated cost: {dollars(usd)}. The daily budget does not apply.",
        err=True,
    )
    if not agreed:
        typer.echo("Go ahead? [y/N] ", nl=False, err=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Problem("Nothing was sent. Add --yes to go ahead without being asked.")
