"""People's own words: when two are the same, and how the model is shown them."""

import json
import re
import unicodedata
from collections.abc import Iterable


def plain(text: str) -> str:
    """Without case, accents, extra spaces or closing punctuation."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(bare.split()).rstrip(".!。")


def distinct(texts: Iterable[str]) -> dict[str, str]:
    """Each on one line, as first spelled, by its plain form. Blank ones are left out."""
    found: dict[str, str] = {}
    for text in texts:
        if key := plain(text):
            found.setdefault(key, " ".join(text.split()))
    return found


def quoted(text: str) -> str:
    """As a JSON string, so that it cannot pass for a line of Hoshi's own."""
    return json.dumps(text, ensure_ascii=False)
