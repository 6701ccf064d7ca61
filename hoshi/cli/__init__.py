"""The `hoshi` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

import os
import sys

import typer

from hoshi.cli import calibrate, operate, stats, tryout
from hoshi.core.errors import Problem

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    """A Telegram assistant for a family's group chat. With no command: the bot if set up, else a tour."""
    if context.invoked_subcommand:
        return
    from hoshi import config

    if config.load().telegram_token:
        run()
        return
    tryout.tour()
    if sys.stdin.isatty() and sys.stdout.isatty():
        _offer_next_step()


@app.command()
def run() -> None:
    """Run the bot."""
    from hoshi import config
    from hoshi.app import bot

    bot.run(config.load())


def _offer_next_step() -> None:
    from rich.prompt import Prompt

    question = "\nSet Hoshi up for Telegram, or chat with it here?"
    choice = Prompt.ask(question, choices=["setup", "chat", "quit"], default="quit")
    if choice != "quit":
        app([choice], standalone_mode=False)
    if choice == "setup":
        run()


for commands in (operate.COMMANDS, tryout.COMMANDS, stats.COMMANDS):
    for name, command in commands.items():
        # A group's id begins with a minus sign, and is no option.
        app.command(name, context_settings={"ignore_unknown_options": name in ("export", "forget")})(command)
app.command(cls=calibrate.CalibrateCommand)(calibrate.calibrate)


def main() -> None:
    # Before NumPy loads: the embedded judge's sums are tiny, and on a busy machine its threads stall them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="hoshi")
    except Problem as problem:
        sys.exit(str(problem))
