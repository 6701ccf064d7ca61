"""Every word said to a model, as editable files beside this one."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def read(name: str) -> str:
    return (files("prompts") / name).read_text(encoding="utf-8-sig").strip()


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(read(f"{name}.toml"))


def say(key: str, /, **values: object) -> str:
    """`say("file.entry", ...)` fills an entry of a TOML file, and fails on a missing value."""
    name, _, entry = key.rpartition(".")
    return str(table(name)[entry]).strip().format(**values)


@cache
def tools() -> dict[str, dict[str, str]]:
    """Each tool's `description`, and the meaning of its parameters, by the tool's name."""
    names = (file.name.removesuffix(".toml") for file in (files("prompts") / "tools").iterdir())
    return {
        tool: words for name in names if name.isidentifier() for tool, words in table(f"tools/{name}").items()
    }
