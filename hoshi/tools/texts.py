"""When two of people's own texts are the same."""

from collections.abc import Iterable

from hoshi.gate.text import fold


def plain(text: str) -> str:
    """Without case, accents, extra spaces or closing punctuation."""
    return " ".join(fold(text).split()).rstrip(".!。")


def distinct(texts: Iterable[str]) -> dict[str, str]:
    """Each on one line, as first spelled, by its plain form. Blank ones are left out."""
    found: dict[str, str] = {}
    for text in texts:
        if key := plain(text):
            found.setdefault(key, " ".join(text.split()))
    return found
