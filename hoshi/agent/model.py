"""The main model, as a turn sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol
from urllib.parse import quote, urlsplit

from hoshi.core.money import Usage

Block = dict[str, Any]
_MOST_SOURCES = 4


class ModelError(Exception):
    """`malformed` means that the server refused this transcript, and might accept a fresh one."""

    def __init__(self, cause: str, *, malformed: bool = False) -> None:
        super().__init__(cause)
        self.malformed = malformed


@dataclass(frozen=True, slots=True)
class Reply:
    blocks: list[Block]  # exactly as they came, since thinking must go back untouched
    stop_reason: str
    usage: Usage

    @property
    def continues(self) -> bool:
        return self.stop_reason == "pause_turn" or any(block["type"] == "tool_use" for block in self.blocks)

    @property
    def text(self) -> str:
        """The words after the last web look-up; those before it only announce the search."""
        text = ""
        for block in self.blocks:
            if block["type"] == "text":
                text += block["text"]
            elif block["type"].endswith("_tool_result"):
                text = ""
        return text.strip()

    @property
    def sources(self) -> str:
        """The cited pages as Markdown links, each under its site's name."""
        cited = (citation.get("url") for block in self.blocks for citation in block.get("citations") or ())
        fetched = (
            block["content"].get("url") for block in self.blocks if block["type"] == "web_fetch_tool_result"
        )
        urls = [url for url in (*cited, *fetched) if url and url.startswith(("https://", "http://"))]
        sites = {quote(urlsplit(url).netloc.removeprefix("www.")): url for url in urls}
        links = (f"[{site}]({quote(url, safe=':/?&=%#+,@~')})" for site, url in sites.items())
        return " · ".join(list(links)[:_MOST_SOURCES])


class Model(Protocol):
    async def reply(
        self, system: str, tools: Sequence[Block], messages: Sequence[Block], *, must_answer: bool = False
    ) -> Reply:
        """Raises `ModelError`. With `must_answer`, the model may call no tool."""
