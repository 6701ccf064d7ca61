"""The manual covers every command and setting, and the catalogues agree with each other."""

import re
from pathlib import Path
from string import Formatter

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from hoshi import cli, config
from hoshi.core.decisions import Reason
from hoshi.core.words import Words, catalogue
from hoshi.gate.signals import WEIGHTS
from hoshi.runtime.commands import settings
from tests.scenarios.conftest import asleep, family  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
AREAS = sorted({file.name.partition(".")[0] for file in (ROOT / "hoshi/core/catalogues").iterdir()})


def missing(names, pattern, text=MANUAL):
    return [name for name in names if not re.search(pattern.format(re.escape(name)) + r"(?![\w-])", text)]


def test_every_subcommand_and_option_is_documented():
    commands = get_command(cli.app).commands
    options = {name for c in commands.values() for p in c.params for name in p.opts if name.startswith("--")}
    assert missing(commands, "hoshi {}") + missing(options, "{}") == []


async def test_every_chat_command_is_documented(family):  # noqa: F811
    assert missing(family.runtime.commands, "`/{}") + missing(settings.READERS, "`/settings {}") == []


def test_every_variable_is_documented_and_in_the_example():
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    assert missing(config.VARIABLES, "`{}") + missing(config.VARIABLES, "{}", example) == []


def test_every_reason_and_signal_is_documented_and_has_words():
    assert missing([*Reason, *WEIGHTS], "`{}") == []
    assert all(Words()(f"why.{key}") for key in (*WEIGHTS, *(f"because_{reason}" for reason in Reason)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("area", AREAS)
def test_spanish_has_every_entry_and_asks_for_no_other_values(area):
    def values(entry):
        forms = entry.values() if isinstance(entry, dict) else [entry]
        return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}

    english, spanish = catalogue(area, "en"), catalogue(area, "es")
    assert english.keys() == spanish.keys()
    assert [key for key in english if not values(spanish[key]) <= values(english[key])] == []


def test_the_readmes_exchange_is_what_the_tour_prints(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(config, "load", lambda: config.parse({"HOSHI_TIMEZONE": "UTC"}))
    printed = [line.rstrip() for line in CliRunner().invoke(cli.app).output.splitlines()]
    (exchange,) = re.findall(r"```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.DOTALL)
    assert [line for line in exchange.splitlines() if line not in printed] == []
