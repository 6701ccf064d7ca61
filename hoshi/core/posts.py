"""What Hoshi sends."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: str = ""  # "verb:argument", at most 64 bytes
    url: str = ""


Keyboard = tuple[tuple[Button, ...], ...]


@dataclass(frozen=True, slots=True)
class File:
    """An attachment. A PNG is shown as a picture, anything else as a document."""

    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Post:
    """A bold title, the model's Markdown, then text. Title and text are never parsed as markup."""

    text: str = ""
    title: str = ""
    markdown: str = ""
    buttons: Keyboard = ()
    file: File | None = None
    silent: bool = False

    @property
    def plain(self) -> str:
        body = "\n\n".join(part for part in (self.markdown, self.text) if part)
        return "\n".join(part for part in (self.title, body) if part)
