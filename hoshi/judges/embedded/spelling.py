"""Text as plain words: no case or accents, and one word each for the name, a number and a pause."""

import re
import unicodedata
from functools import lru_cache

NAME = "§"  # stands for whatever the family calls Hoshi
PAUSE = ","  # stands for any punctuation between clauses
HAN = "\u3400-\u9fff"
KEPT_AT_EACH_END = 160  # characters; a long message shows its purpose where it starts or ends

_MARKS = re.compile("[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff§]")
_STRETCHED = re.compile(r"(\D)\1{2,}")
_LINK = re.compile(r"https?://\S+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_BREAK = re.compile(r"(?:[,.;!。、\n]|:(?!0))[\s,.;:!。]*")
_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+|0(?::0)?|[,?§%+*=$€£@\u2600-\u27bf\U0001f300-\U0001faff]")
_CYRILLIC = "абвгдежзиклмнопрстуфхцчшщыэюя"
_AS_LATIN = "a b v g d e zh z i k l m n o p r s t u f h ts ch sh sh y e yu ya"
_ROMANISED = str.maketrans(dict(zip(_CYRILLIC, _AS_LATIN.split(), strict=True)))
# "Hoshi" means star. On its own the character is the name; inside a word such as 星期 it is not.
_STAR = rf"小星(?![星期])|阿星|ホシ|ほし|(?<![{HAN}])星星?(?![{HAN}])"


def fold(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())


def words(text: str, name: str = "") -> list[str]:
    """A run of Chinese characters counts as one word."""
    if len(text) > 2 * KEPT_AT_EACH_END:
        text = f"{text[:KEPT_AT_EACH_END]} {text[-KEPT_AT_EACH_END:]}"
    text = _LINK.sub(" http ", fold(text))
    if pattern := _name_pattern(name):
        text = pattern.sub(f" {NAME} ", text)
    text = _NUMBER.sub("0", _STRETCHED.sub(r"\1\1", text).replace("??", "?"))
    found: list[str] = _WORD.findall(_BREAK.sub(PAUSE, text))
    return found[:-1] if found[-1:] == [PAUSE] else found


def resembles(word: str, name: str) -> bool:
    """Whether a word is the name, in Latin or Cyrillic letters, give or take one slip."""
    word, name = word.translate(_ROMANISED), fold(name).translate(_ROMANISED)
    if len(name) < 4 or abs(len(word) - len(name)) > 1:
        return word == name
    same = next((i for i, (a, b) in enumerate(zip(word, name, strict=False)) if a != b), len(name))
    word, name = word[same:], name[same:]
    swapped = word[1::-1] + word[2:]
    return word[1:] in (name, name[1:]) or name[1:] == word or swapped == name


@lru_cache(maxsize=16)
def _name_pattern(name: str) -> re.Pattern[str] | None:
    name = fold(name).strip()
    if not name:
        return None
    letter = rf"[^\W_{HAN}]"
    exact = re.escape(name)
    if not re.match(f"[{HAN}]", name):
        exact = rf"(?<!{letter})@?{exact}(?:_?bot)?(?!{letter})"
    return re.compile(f"{exact}|{_STAR}" if name == "hoshi" else exact)
