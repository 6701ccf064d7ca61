"""The commands that set Hoshi up, check on it, and look after its data."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from hoshi.core.errors import Problem


def setup() -> None:
    """Enter and check the bot's token, a model key and the time zone."""
    from hoshi.cli.setup import Setup

    Setup().run()


def doctor(as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False) -> None:
    """Check the installation, and say how to mend each fault."""
    import asyncio

    from hoshi import config
    from hoshi.app.checks import Finding, Status
    from hoshi.app.doctor import examine

    try:
        findings = asyncio.run(examine(config.load()))
    except Problem as problem:
        fix = f"Correct it in the environment or in {config.env_file()}."
        findings = [Finding("settings", Status.FAILED, str(problem), fix)]
    well = all(finding.status is not Status.FAILED for finding in findings)
    if as_json:
        typer.echo(json.dumps({"ok": well, "checks": [asdict(finding) for finding in findings]}))
    else:
        colours = {Status.OK: "green", Status.WARNING: "yellow", Status.FAILED: "red"}
        for finding in findings:
            status = typer.style(f"{finding.status:8}", fg=colours[finding.status])
            typer.echo(f"{status}{finding.name:14}{finding.detail}")
            if finding.fix:
                typer.echo(f"{'':22}Fix: {finding.fix}")
    raise typer.Exit(0 if well else 1)


def health() -> None:
    """Exit 0 if the bot is running and hearing from Telegram, else 1."""
    from hoshi import config
    from hoshi.app.health import pulse

    typer.echo(pulse(config.load().home))


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="A new file or a folder. Default: the data folder.")
    ] = None,
) -> None:
    """Copy the database to a private file. Works while the bot runs."""
    from hoshi.cli import data
    from hoshi.store import backups

    settings = data.settings_with_data()
    target = file or settings.home
    if target.is_dir():
        target /= f"hoshi-{datetime.now(settings.zone):%Y-%m-%d-%H%M%S}.db"
    if target.exists():
        raise Problem(f"{target} already exists. Choose another name.")
    backups.copy(settings.database, target)
    typer.echo(f"The backup is in {target}. It is yours to look after: /forget does not reach it.")


def restore(
    file: Annotated[Path, typer.Argument(help="A daily backup, or one from `hoshi backup`.")],
) -> None:
    """Replace the database with a backup, keeping the one that it replaces. Stop the bot first."""
    from hoshi import config
    from hoshi.app.bot import sole_copy
    from hoshi.app.health import is_running
    from hoshi.store.backups import Backups

    settings = config.load()
    if is_running(settings.home):
        raise Problem("Hoshi is running. Stop it first.")
    with sole_copy(settings.home):
        kept = Backups(settings.database, settings.backups).restore(file, datetime.now(settings.zone))
    typer.echo(f"Restored {file}." + (f" The database that it replaced is in {kept}." if kept else ""))


def export(
    chat: Annotated[str | None, typer.Argument(help="A chat's title or id. Default: the only group.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="A new private file, in place of stdout.")
    ] = None,
) -> None:
    """Write one chat's data as JSON. Works while the bot runs."""
    from zoneinfo import ZoneInfo

    from hoshi.cli import data
    from hoshi.store import Store
    from hoshi.store.export import chat_as_json

    settings = data.settings_with_data()
    with closing(Store(settings.database)) as store:
        found = data.chat_named(store, chat)
        zone = ZoneInfo(found.zone) if found.zone else settings.zone
        with closing(chat_as_json(store.db, found.id, zone)) as pieces:
            encoded = (piece.encode() for piece in pieces)
            if output is None:
                for piece in encoded:
                    sys.stdout.buffer.write(piece)
                return
            try:
                with open(output, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    file.writelines(encoded)
            except OSError as error:
                raise Problem(f"{output} cannot be written: {error.strerror}.") from None
    typer.echo(f"The data of {data.label(found)} is in {output}.")


def forget(
    chat: Annotated[str, typer.Argument(help="A chat's title or id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a chat's data for good, even if Hoshi has left it. Works while the bot runs."""
    import asyncio

    from hoshi.app.bot import sole_copy
    from hoshi.app.health import is_running
    from hoshi.cli import data
    from hoshi.store import Store
    from hoshi.store.backups import Backups
    from hoshi.store.erasing import Erasure, Erasures
    from hoshi.tools.forget import erase

    settings = data.settings_with_data()
    with closing(Store(settings.database)) as store:
        found = data.chat_named(store, chat)
        question = (
            f"This erases the messages, reminders, lists, events, facts and calendar connections of "
            f"{data.label(found)}, and every automatic backup. It cannot be undone. Go on?"
        )
        if not yes:
            typer.confirm(question, abort=True)
        erasures, now = Erasures(store.db), datetime.now(settings.zone)
        erasure = erasures.begin(Erasure(at=now, chat=found.id))
        typer.echo("Erasing…")
        while is_running(settings.home) and erasures.count(id=erasure.id):  # the bot does it between messages
            time.sleep(0.5)
        if erasures.count(id=erasure.id):
            with sole_copy(settings.home):
                asyncio.run(erase(store, settings, erasure, now))
                erasures.delete(erasure.id)
                Backups(settings.database, settings.backups).rotate(now)
    typer.echo("Done.")


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (setup, doctor, health, backup, restore, export, forget)
}
