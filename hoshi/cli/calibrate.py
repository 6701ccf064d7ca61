"""`hoshi calibrate`: measure a person's reply rhythm, and give it to a chat."""

import json
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from hoshi.core.errors import Problem


class CalibrateCommand(TyperCommand):
    """Lets `--apply` stand without its value, which typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        following = [*args[1:], "--"]
        filled = [
            "--apply=" if arg == "--apply" and after.startswith("--") else arg
            for arg, after in zip(args, following, strict=False)
        ]
        return super().parse_args(ctx, filled)


def calibrate(
    file: Annotated[Path, typer.Argument(help="A Telegram Desktop export: result.json or its folder.")],
    person: Annotated[str, typer.Option(metavar="NAME", help="Whose replies to measure.")],
    chat: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which chat of the export. Default: its largest group.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the drift to a .png, .svg or .pdf file.")
    ] = None,
    apply: Annotated[
        str | None,
        typer.Option(metavar="[CHAT]", help="Save the fit for this chat, or for Hoshi's only group."),
    ] = None,
) -> None:
    """Fit the human pace to one person's reply times. Uses times and senders, never the words."""
    from rich.console import Console

    from hoshi.cli import data
    from hoshi.offline import calibrate as calibration
    from hoshi.offline.calibrate import report
    from hoshi.offline.export import read_export
    from hoshi.store import Store

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise Problem(f"--plot needs a file name that ends in .png, .svg or .pdf, not {plot.name!r}.")
    console = Console(stderr=as_json, markup=False, highlight=False, emoji=False)
    with ExitStack() as stack:
        # A mistake in --apply should show before the slow part.
        store = (
            None if apply is None else stack.enter_context(closing(Store(data.settings_with_data().database)))
        )
        target = data.chat_named(store, apply) if store else None
        with Console(stderr=True).status("Measuring and simulating"):
            export = read_export(file, chat)
            result = calibration.calibrate(export, person)
        if export.picked and chat is None:
            console.print(f"Took {export.title!r} of {len(export.others) + 1} chats; --chat picks another.")
        if not as_json:
            report.show(result, console)
        if plot:
            report.plot(result, plot)
            console.print(f"The plot is in {plot}.")
        if store and target:
            store.chats.update(target, rhythm=asdict(result.rhythm))
            console.print(f"Saved for {target.title!r}. It is used while that chat is on /pace human.")
        elif not as_json:
            console.print("Add --apply to save this rhythm for your group.")
    if as_json:
        typer.echo(json.dumps(result.as_json() | {"applied_to": target.address if target else None}))
