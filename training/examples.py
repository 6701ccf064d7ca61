"""A labelled message with the lines before it, and the family chats that `chats/` holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hoshi.core.chats import Message, Role
from hoshi.core.decisions import SCENE_LENGTH, Scene
from hoshi.judges.embedded.lexicon import is_han
from hoshi.judges.embedded.network import Kind
from hoshi.judges.embedded.spelling import PAUSE, words

CHATS = Path(__file__).parent / "chats"
HELD_OUT = "-c"  # the batch that is never trained on
HOSHI = "Hoshi"
LABELS = dict(zip("FSOQAPG-", Kind, strict=True))
FOR_HOSHI = frozenset({Kind.REQUEST, Kind.STEER})

_LINE = re.compile(
    rf"(?:(?P<alternative>\|)?(?P<label>[FSOQAPG-]) |(?={HOSHI}))"
    r"(?P<speaker>[^:>]+)(?:>(?P<up>\d+))?: (?P<text>.+)"
)
_START = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Line:
    speaker: str
    text: str
    reply_up: int = 0  # a reply to the message this many lines up
    pause: float = 5  # seconds since the line before


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    lines: tuple[Line, ...]  # the last one is judged
    kinds: frozenset[Kind]  # it is one of these
    source: str  # a corpus, or a file of family chats
    language: str = "en"
    busy: str | None = None

    @property
    def for_hoshi(self) -> bool:
        return self.kinds <= FOR_HOSHI

    @property
    def text(self) -> str:
        return self.lines[-1].text

    def saying(self, text: str) -> "Example":
        return replace(self, lines=(*self.lines[:-1], replace(self.lines[-1], text=text)))

    def scene(self) -> Scene:
        at, messages = _START, []
        for line in self.lines[-SCENE_LENGTH - 1 :]:
            at += timedelta(seconds=line.pause)
            role = Role.HOSHI if line.speaker == HOSHI else Role.PERSON
            messages.append(Message(role=role, name=line.speaker, text=line.text, at=at))
        *earlier, message = messages
        up = self.lines[-1].reply_up
        replied_to = earlier[-up] if 0 < up <= len(earlier) else None
        return Scene(
            name=HOSHI, earlier=tuple(earlier), message=message, replied_to=replied_to, busy=self.busy
        )


def family_chats(folder: Path = CHATS) -> list[Example]:
    return [example for path in sorted(folder.glob("*.txt")) for example in _read(path)]


def phrasing(text: str) -> str | None:
    """What two messages share if they are the same. Under four words, any two writers may hit on it."""
    parts = [part for word in words(text, HOSHI) for part in (word if is_han(word) else [word])]
    spoken = [part for part in parts if part not in (PAUSE, "?")]
    return " ".join(spoken) if len(spoken) >= 4 else None


def _read(path: Path) -> Iterator[Example]:
    lines: tuple[Line, ...] = ()
    busy = None
    for number, row in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if not row.strip():
            lines, busy = (), None
        elif row.startswith("~"):
            busy = row[1:].strip() or None
        elif found := _LINE.fullmatch(row):
            lines += (Line(found["speaker"], found["text"], int(found["up"] or 0)),)
            if found["label"] == "S" and busy is None:
                raise ValueError(f"{path.name}:{number}: a steer while Hoshi is idle")
            if found["label"]:
                kinds = frozenset({LABELS[found["label"]]})
                yield Example(lines=lines, kinds=kinds, source=path.stem, language=path.stem[:2], busy=busy)
            if found["alternative"]:
                lines = lines[:-1]
        else:
            raise ValueError(f"{path.name}:{number}: not a chat line")
