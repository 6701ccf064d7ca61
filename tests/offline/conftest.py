import asyncio

import pytest
from typer.testing import CliRunner

from hoshi import config
from hoshi.cli import app
from hoshi.core.errors import Problem


@pytest.fixture
def hoshi(tmp_path, monkeypatch):
    """Runs the command with clean settings, and checks that it never made the data folder."""
    for variable in config.VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HOSHI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOSHI_TIMEZONE", "UTC")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hoshi.cli.tryout._log_quietly", lambda settings: None)

    async def run(*arguments, input="", env=None):
        result = await asyncio.to_thread(CliRunner().invoke, app, list(map(str, arguments)), input, env)
        if isinstance(result.exception, Problem):
            raise result.exception
        assert result.exit_code == 0, result.exception
        return result

    yield run
    assert not (tmp_path / "home").exists()


@pytest.fixture
def keys(jev, claude):
    return {
        "TYPESAFE_API_KEY": jev.key,
        "TYPESAFE_BASE_URL": jev.url,
        "ANTHROPIC_API_KEY": claude.key,
        "ANTHROPIC_BASE_URL": claude.url,
    }
