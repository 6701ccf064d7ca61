"""Rough comparisons of chat text, blind to case and accents."""

import re
import unicodedata

_WORD = re.compile(r"\w+")
_MARKS = re.compile(r"[\u0300-\u036f]")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_STEM = 5

# Common words that belong to one of the two catalogue languages and not to the other.
_COMMON = {
    "en": """the and you your is are was were what when where who how why which this that with for have has
    can could would will please thanks thank it its to of in on at my we our they i im ill ive dont not be do
    does did from about tomorrow today tonight remind reminder add list there any anyone some just got get""",
    "es": """el la los las un una es estan esta estoy que cuando donde quien como cual por para con del al
    de en y mi mis tu te se lo le nos su hay ya pero muy favor gracias puedes puede tengo tiene manana hoy
    noche hora recuerdame recordatorio avisame aviso anade agrega lista oye hola alguien esto eso mejor pon
    vamos""",
}
_COMMON_WORDS = {language: frozenset(words.split()) for language, words in _COMMON.items()}
# The neighbours of Spanish share many of its small words, and give themselves away by these.
_NEIGHBOURS = frozenset(
    """est et je il elle nous vous pas une des du pour avec nao voce eu um uma com na em os meu minha amanha
    che di non per sono ho ma della und ich ist nicht das der""".split()  # noqa: SIM905
)
_EMPTY_WORDS = frozenset().union(*_COMMON_WORDS.values())


def fold(text: str) -> str:
    lowered = text.casefold()
    return lowered if lowered.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", lowered))


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text).replace("'", "").replace("’", ""))


def stems(text: str) -> set[str]:
    """What a text is about: the starts of its telling words, and each Chinese character."""
    telling = (word for word in words_of(text) if len(word) > 2 and word not in _EMPTY_WORDS)
    return {word.removesuffix("s")[:_STEM] for word in telling} | set(_HAN.findall(text))


def language_of(text: str) -> str | None:
    """English or Spanish if the text plainly is; a bare "ok" is neither."""
    words = set(words_of(text[:400]))
    english = len(words & _COMMON_WORDS["en"])
    spanish = len(words & _COMMON_WORDS["es"]) + any(sign in text for sign in "¿¡ñ")
    if english >= 2 * spanish + 2:
        return "en"
    return "es" if spanish >= 2 * english + 2 and words.isdisjoint(_NEIGHBOURS) else None
