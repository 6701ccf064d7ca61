import asyncio
import os
from contextlib import closing

import pytest
from typer.testing import CliRunner

from hoshi import config
from hoshi.cli import app
from hoshi.core.errors import Problem
from hoshi.store import Store
from tests.operating.household import furnish
from tests.scenarios.conftest import asleep, family  # noqa: F401 (fixtures)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A data folder that does not exist yet, and no settings but it."""
    for name in config.VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOSHI_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(config, "_local_zone", lambda: config.zone_named("Madrid"))
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)
    yield tmp_path / "home"
    os.umask(umask)


@pytest.fixture
def store(home):
    with closing(Store(home / "hoshi.db")) as opened:
        yield opened


@pytest.fixture
def household(store):
    return furnish(store)


@pytest.fixture
def hoshi(home):
    """Runs a command, and returns its exit status and all that it printed."""

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], input=input)
        if not isinstance(result.exception, Problem | SystemExit | None):
            raise result.exception
        problem = str(result.exception) if isinstance(result.exception, Problem) else ""
        return result.exit_code, result.output + problem

    return run


@pytest.fixture
def hoshi_beside(hoshi):
    """The same in a thread, so that the stand-ins can answer it."""
    return lambda *arguments, **options: asyncio.to_thread(hoshi, *arguments, **options)


@pytest.fixture
def servers(home, monkeypatch, telegram, claude, jev):
    monkeypatch.setenv("TELEGRAM_API_URL", telegram.url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", claude.url)
    monkeypatch.setenv("TYPESAFE_BASE_URL", jev.url)
