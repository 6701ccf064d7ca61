"""The conversation of `hoshi setup`. Nothing is written until every answer has been checked."""

import asyncio
import os
import re
import sys
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from getpass import getpass
from pathlib import Path
from tempfile import NamedTemporaryFile

from dotenv import set_key
from typer import Abort, echo

from hoshi import config
from hoshi.app import checks
from hoshi.app.health import is_running
from hoshi.config import Settings
from hoshi.core.errors import Problem
from hoshi.core.events import Identity
from hoshi.runtime.access import claim_link
from hoshi.store import Store

TOKEN, KEY, ZONE = "TELEGRAM_BOT_TOKEN", "ANTHROPIC_API_KEY", "HOSHI_TIMEZONE"


class Setup:
    identity: Identity

    def __init__(self) -> None:
        # The keys are checked against these servers, so they are saved with them.
        self._answers = {
            name: os.environ[name] for name in ("TELEGRAM_API_URL", "ANTHROPIC_BASE_URL") if os.getenv(name)
        }

    def run(self) -> None:
        known = self._settings()
        echo("1. The bot's token. In Telegram, send /newbot to @BotFather, and copy the token that it gives.")
        self._ask(TOKEN, "Token", known.telegram_token, self._check_token)
        echo("\n2. A Claude API key, from the Claude Console. Without one, only commands and reminders work.")
        self._ask(KEY, "Key", known.anthropic_key, self._check_key)
        echo("\n3. Your family's time zone, for reminders. A large city's name will do.")
        self._ask(ZONE, "Time zone", known.zone.key, self._check_zone)
        path = config.env_file()
        save(path, self._answers)
        echo(f"\nSaved in {path}, which only you can read.")
        self._tell_next_steps(self._settings())

    def _settings(self, **trying: str) -> Settings:
        given = self._answers | trying
        try:
            return config.load(**given)
        except Problem as problem:
            if ZONE in given or ZONE not in str(problem):
                raise
            return config.load(**given, **{ZONE: "UTC"})  # the last question mends it

    def _ask(self, name: str, label: str, known: str, check: Callable[[Settings], str]) -> None:
        """A person is asked again after a bad answer. A script gets an error."""
        answer = os.environ.get(name, "").strip()
        asking = not answer
        if not asking:
            echo(f"   Using {name} from the environment.")
        while True:
            if asking:
                answer = _read(name, label, known) or known
            try:
                settings = self._settings(**{name: answer})
                echo(f"   {check(settings)}")
            except Problem as problem:
                if not (asking and sys.stdin.isatty()):
                    raise Problem(f"{problem} Nothing was saved.") from None
                echo(f"   {problem}")
            else:
                if answer:
                    self._answers[name] = settings.zone.key if name == ZONE else answer
                return

    def _check_token(self, settings: Settings) -> str:
        if not settings.telegram_token:
            raise Problem(f"Hoshi cannot run without {TOKEN}.")
        self.identity = asyncio.run(checks.identify(settings))
        return f"That is @{self.identity.username}."

    def _check_key(self, settings: Settings) -> str:
        if not settings.anthropic_key:
            return "Skipped. Run `hoshi setup` again to add one."
        if re.fullmatch(r"\d+:[\w-]+", settings.anthropic_key):  # it must not be sent to another service
            raise Problem("That is a bot's token, not a Claude API key.")
        findings = asyncio.run(checks.claude(settings))
        for finding in findings:
            if finding.status is checks.Status.FAILED:
                raise Problem(f"{finding.detail} {finding.fix}")
        return findings[0].detail

    def _check_zone(self, settings: Settings) -> str:
        return f"It is {datetime.now(settings.zone):%A %H:%M} in {settings.zone.key}."

    def _tell_next_steps(self, settings: Settings) -> None:
        running = is_running(settings.home)
        steps = ["Restart Hoshi." if running else "Start Hoshi, with `make run` or `hoshi run`."]
        with closing(Store(settings.database)) as store:
            if not (settings.owner_id or store.state.get("owner")):
                link = claim_link(store, self.identity.username)
                steps.append(
                    f"Open this link and press Start. Whoever does so first is the owner.\n   {link}"
                )
        steps.append(f"As the owner, add @{self.identity.username} to your family's group.")
        if not self.identity.hears_groups:
            steps.append(f"Privacy mode is on, which hides most of a group from a bot. {checks.PRIVACY_FIX}")
        echo("\nNext:")
        for step in steps:
            echo(f" - {step}")


def _read(name: str, label: str, known: str) -> str:
    if name == ZONE:
        prompt = f"   {label} [{known}]: "
    else:
        enter = "; Enter keeps the saved one" if known else "; Enter skips it" if name == KEY else ""
        prompt = f"   {label} (hidden{enter}): "
    if sys.stdin.isatty():
        try:
            answer = (input if name == ZONE else getpass)(prompt).strip()
        except EOFError:
            raise Abort from None
    else:
        echo(prompt)
        answer = sys.stdin.readline().removeprefix("\ufeff").strip()
    return "" if name == ZONE and answer.lower() in ("y", "yes") else answer


def save(path: Path, values: dict[str, str]) -> None:
    """Other lines stay. The new file is private from its first byte, and replaces the old in one step."""
    path = path.resolve()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(
            "w", encoding="utf-8", dir=path.parent, prefix=".env.", delete=False
        ) as draft:
            draft.write(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        for name, value in values.items():
            # Bare where possible, because `docker run --env-file` would keep the quotes.
            quoting = "never" if re.fullmatch(r"[\w:/.+=-]+", value) else "always"
            set_key(draft.name, name, value, quote_mode=quoting)
        Path(draft.name).replace(path)
    except OSError as error:
        raise Problem(f"{path} cannot be written: {error.strerror}.") from None
