"""A group chat in the terminal: what is shown there, and what a typed line means."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hoshi.core.chats import Media
from hoshi.core.decisions import Action, Decision
from hoshi.core.errors import Problem, Rejected
from hoshi.core.events import Identity, Pressed, Room, Said, Sender
from hoshi.core.ports import Send, Standing
from hoshi.core.posts import Keyboard, Post
from hoshi.core.words import Words

# Escape codes could repaint the screen, and direction overrides could reorder it.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPEAKER = re.compile(r"([^\W\d][\w'’.-]{0,23}(?: [A-ZÀ-ÞА-Я][\w'’.-]{0,23})?) ?[:：](?!//|\d)\s*")
_REPLY = re.compile(r"#(\d{1,9})\s+")
_PRESS = re.compile(r"!([^!\s].*)")
_NAME_STYLES = ("cyan", "magenta", "green", "blue", "red")
_ACTION_STYLES = {Action.IGNORE: "dim", Action.STEER: "bold cyan", Action.NEW_TURN: "bold yellow"}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def _labels(buttons: Keyboard) -> set[str]:
    return {button.label for row in buttons for button in row}


class Screen:
    """Everything is printed as `Text`, which is never read as markup."""

    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console()
        self.around: Callable[[], AbstractContextManager[None]] = nullcontext  # keeps a prompt below output
        self._styles: dict[str, str] = {}

    def note(self, text: str = "", style: str = "") -> None:
        with self.around():
            self.console.print(Text(printable(text), style))

    def message(self, label: str, name: str, text: str, *, own: bool = False) -> None:
        colour = self._styles.setdefault(name, _NAME_STYLES[len(self._styles) % len(_NAME_STYLES)])
        speaker = Text(printable(f"✦ {name}" if own else name), f"bold {'yellow' if own else colour}")
        self._row(label, speaker, Text(printable(text)))

    def aside(self, text: str) -> None:
        self._row("", Text(), Text(printable(text), "dim"))

    def decision(self, decision: Decision) -> None:
        sure = max(decision.p_ignore, decision.p_steer, decision.p_new_turn)
        how = f" {sure:.0%}{', uncertain' if decision.uncertain else ''}" if decision.answers else ""
        because = Words()(f"why.because_{decision.reason}")
        verdict = (f"↳ {decision.action}", _ACTION_STYLES[decision.action])
        self._row("", Text(), Text.assemble(verdict, (f"{how}: {because}", "dim")))

    def _row(self, label: str, speaker: Text, body: Text) -> None:
        row = Table.grid(padding=(0, 1))
        row.add_column(width=5, justify="right")
        row.add_column(width=8, overflow="fold")
        row.add_column(overflow="fold")
        row.add_row(Text(label, "dim"), speaker, body)
        with self.around():
            self.console.print(row)


class TerminalChannel:
    """One group. Messages are numbered on the screen, so that a line can reply to one."""

    def __init__(self, screen: Screen, identity: Identity, name: str, now: Callable[[], datetime]) -> None:
        self.room = Room(-1, "Family")
        self.label: Callable[[Said], str] = lambda said: f"#{said.ref}"
        self.folder: Path | None = None  # where attachments are put
        self._screen = screen
        self._hoshi = Sender(identity.id, name, is_bot=True)
        self._now = now
        self._refs = count(1)
        self._people: dict[str, Sender] = {}
        self._said: dict[int, Said] = {}
        self._buttons: dict[int, Keyboard] = {}
        self.speaker = "You"

    # What people type

    def read(self, line: str) -> Said | Pressed | None:
        """ "Ana: text", "Ana: #3 a reply" or "Ana: !Button". Without a name, the last speaker goes on."""
        line = printable(line.strip())
        named = _SPEAKER.match(line)
        if named and named[1].casefold() != self._hoshi.name.casefold():
            self.speaker, line = named[1], line[named.end() :]
        if not line:
            return None
        fresh = Sender(self._hoshi.id + 1 + len(self._people), self.speaker)
        sender, quoted = self._people.setdefault(self.speaker.casefold(), fresh), None
        if reply := _REPLY.match(line):
            quoted, line = self._said.get(int(reply[1])), line[reply.end() :]
            if quoted is None:
                raise Problem(f"There is no message #{reply[1]}.")
        if press := _PRESS.fullmatch(line):
            return self._press(sender, press[1], quoted)
        return self._show(sender, line, quoted)

    def _press(self, sender: Sender, label: str, holder: Said | None) -> Pressed:
        for ref in [holder.ref] if holder else sorted(self._buttons, reverse=True):
            keyboard = self._buttons.get(ref, ())
            for button in (button for row in keyboard for button in row):
                if button.action and label.casefold() in button.label.casefold():
                    self._screen.aside(f"{sender.name} pressed [{button.label}] on #{ref}")
                    return Pressed(
                        room=self.room,
                        sender=sender,
                        press_id=str(ref),
                        action=button.action,
                        ref=ref,
                        text=self._said[ref].text,
                        buttons=keyboard,
                    )
        raise Problem(f"There is no button called {label!r}.")

    def _show(self, sender: Sender, text: str, quoted: Said | None) -> Said:
        said = Said(room=self.room, ref=next(self._refs), sender=sender, at=self._now(), text=text)
        self._said[said.ref] = said
        shown = f"↩ {self.label(quoted)} {text}" if quoted else text
        self._screen.message(self.label(said), sender.name, shown, own=sender is self._hoshi)
        return replace(said, reply_to=quoted)

    # The `Channel` port

    def parts(self, address: int, topic: int, post: Post, reply_to: int | None) -> Sequence[Send]:
        async def send() -> int:
            adjacent = reply_to == next(reversed(self._said), None)
            said = self._show(self._hoshi, post.plain, None if adjacent else self._said.get(reply_to or 0))
            if post.file and self.folder:
                path = self.folder / f"{said.ref}-{Path(post.file.name).name}"
                path.write_bytes(post.file.data)
                self._screen.aside(f"Attached, until you leave: {path}")
            self._offer(said.ref, post.buttons)
            return said.ref

        return [send]

    async def edit(self, address: int, ref: int, post: Post) -> None:
        self._said[ref] = replace(self._said[ref], text=post.plain)
        self._screen.message(f"#{ref}", self._hoshi.name, f"(edited) {post.plain}", own=True)
        self._offer(ref, post.buttons)

    async def set_buttons(self, address: int, ref: int, buttons: Keyboard) -> None:
        if _labels(buttons) - _labels(self._buttons.get(ref, ())):
            self._offer(ref, buttons)
        self._buttons[ref] = buttons

    async def delete(self, address: int, ref: int) -> None:
        self._buttons.pop(ref, None)
        self._screen.aside(f"{self._hoshi.name} deleted #{ref}")

    async def react(self, address: int, ref: int, emoji: str | None) -> None:
        if emoji:
            self._screen.aside(f"{self._hoshi.name} reacted {emoji} to {self.label(self._said[ref])}")

    async def answer_press(self, press_id: str, toast: str) -> None:
        if toast:
            self._screen.aside(toast)

    async def download(self, media: Media) -> bytes:
        raise Rejected("a terminal has no files")

    async def standing(self, address: int, person: int) -> Standing:
        return Standing.ADMIN

    async def hears_groups(self) -> bool:
        return True

    async def ready(self, address: int) -> None: ...

    async def typing(self, address: int, topic: int) -> None: ...

    async def leave(self, address: int) -> None: ...

    async def set_menu(self, menus: Mapping[str, Mapping[str, str]]) -> None: ...

    def _offer(self, ref: int, buttons: Keyboard) -> None:
        self._buttons[ref] = buttons
        if labels := [f"[{button.label}]" for row in buttons for button in row]:
            self._screen.aside(" ".join(labels))


class Prompt:
    """Reads lines on the main thread, while another thread prints above the half-typed line."""

    def __init__(self, screen: Screen) -> None:
        self._console = screen.console
        self._showing: str | None = None
        screen.around = self._stepping_aside
        try:
            from readline import get_line_buffer  # importing it also gives `input` editing and history
        except ImportError:  # Windows
            self._typed: Callable[[], str] = str
        else:
            self._typed = get_line_buffer

    def ask(self, prompt: str) -> str:
        self._showing = prompt
        try:
            line = input(prompt)
        finally:
            self._showing = None
        self._erase(prompt + line, below=1)  # it comes back as a numbered message
        return line

    @contextmanager
    def _stepping_aside(self) -> Iterator[None]:
        line = self._showing + self._typed() if self._showing else ""
        if line:
            self._erase(line)
        yield
        print(printable(line), end="", file=self._console.file, flush=True)

    def _erase(self, line: str, below: int = 0) -> None:
        rows = Text(line).cell_len // self._console.width + below
        print("\x1b[A" * rows + "\r\x1b[J", end="", file=self._console.file, flush=True)
