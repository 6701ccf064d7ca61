"""Recognising, by rule, a message that is said to Hoshi and the few phrases that control it."""

import re
from difflib import SequenceMatcher
from enum import Enum, auto

from hoshi.gate.text import fold, words_of

# After one of these the name is an address even without a comma: "oye hoshi pon la alarma".
_CALLS = r"hey|hi|hello|yo|oi|oye|oiga|hola|ey|ei|ola|hallo|salut|bonjour|ciao|ehi|эи|привет|слушаи"
_LEAD_INS = r"ok|okay|so|and|please|well|vale|bueno|y|porfa|a ver"
_PAUSE = r"\s*(?:[,:;!?、]|\s[-–—]\s|\.\.\.|$)"
_OTHER_SCRIPTS = {"hoshi": ("хоши", "хоси", "星", "ほし", "ホシ")}
_SOUNDS_ALIKE = 0.8
_LONGEST_CUE = 80


class Cue(Enum):
    SUMMON = auto()
    STOP = auto()
    HUSH = auto()
    NOT_YOU = auto()
    PROGRESS = auto()


_POLITE = r"(?:(?:hey|oye|ok|okay|oh|no|please|pls|por favor|porfa|ya|now|sorry|perdon|lol|jaja|just) ?)*"
_CUES = {
    Cue.STOP: r"stop(?: it| that| stop| working)?|halt|abort|para(?:lo| para| eso)?|parate|detente|alto|basta"
    r"|pare|stopp|arrete|fermati|стоп|хватит|停|停下|停止",
    Cue.HUSH: r"(?:s+h+|ch+s+t*|shush|hush|(?:be |keep |stay )?quiet|shut up|stop talking|pipe down|silence"
    r"|callate|calla|silencio|cala a boca|fica quiet[oa]|sei (?:still|ruhig)|ruhe|tais toi|chut"
    r"|(?:stai )?zitt[oa]|тише|помолчи|замолчи|安静|闭嘴|别说话)"
    r"(?: for (?:a bit|a while|now)| a bit| un (?:rato|ratito|poco|momento))?",
    Cue.NOT_YOU: r"(?:(?:that|this|it) (?:was|is) ?)?(?:not|nt|wasnt|isnt) (?:meant )?(?:for )?you"
    r"|(?:i )?(?:wasnt|was not|am not|m not|not) (?:talking to|asking) you|nobody asked you|i didnt ask you"
    r"|(?:a )?t[ui] no|no (?:es|era|iba) (?:para ti|a ti|contigo)|no (?:te )?habl(?:o|aba)(?: contigo| a ti)?"
    r"|voce nao|nicht du|du nicht|pas toi|non tu|не ты|не тебе|不是你|没问你",
    Cue.PROGRESS: r"how(?:s| is) (?:it|that) (?:going|coming(?: along)?)|any (?:progress|updates?)"
    r"|progress|status|are you done(?: yet)?|(?:como|que tal) vas?(?: eso)?|(?:has terminado|terminaste)",
}


class Address:
    def __init__(self, name: str, username: str = "") -> None:
        self._name = fold(name)
        called = re.escape(self._name)
        handle = rf"(?<![\w/])@{re.escape(fold(username or name))}(?!\w)"
        self._mention = re.compile(handle)
        self._plain = re.compile(
            rf"^[\s¿¡]*(?:(?:{_CALLS})[\s,!]+{called}(?![\w'’])|(?:(?:{_LEAD_INS})[\s,]+)?{called}{_PAUSE}"
            rf"|@{called}(?!\w))|[,、]\s*{called}\W*$"
        )
        self._any_name = re.compile(rf"{handle}|(?<![a-z]){called}(?![a-z])")
        self._cues = {cue: re.compile(rf"{_POLITE}(?:{words}) ?{_POLITE}") for cue, words in _CUES.items()}

    def mentioned(self, text: str) -> bool:
        return "@" in text and bool(self._mention.search(fold(text)))

    def addressed(self, text: str, *, spoken: bool = False) -> bool:
        """ "Hoshi, …" or "…, Hoshi?". A transcript may have misheard the name, and lost the comma."""
        if spoken:
            opening = [word for word in words_of(text)[:3] if not re.fullmatch(_CALLS, word)]
            before_pause = "".join(words_of(text.partition(",")[0]))  # "Oh she, remind me…"
            if any(map(self._resembles, (*opening[:1], before_pause))):
                return True
        folded = fold(text)
        return self._name in folded and bool(self._plain.search(folded))

    def named(self, text: str) -> bool:
        """Any use of the name, misspelt or in another script too."""
        spellings = (self._name, *_OTHER_SCRIPTS.get(self._name, ()))
        return any(name in fold(text) for name in spellings) or any(map(self._resembles, words_of(text)))

    def cue(self, text: str) -> Cue | None:
        """Only a whole message is a cue: "para" stops, and "para mañana compra pan" does not."""
        if len(text) > _LONGEST_CUE:
            return None
        rest, names = self._any_name.subn(" ", fold(text))
        phrase = " ".join(words_of(rest))
        if not phrase and "🤫" in text:
            return Cue.HUSH
        if not phrase:
            return Cue.SUMMON if names and not rest.strip(" ¿?¡!.,") else None
        return next((cue for cue, pattern in self._cues.items() if pattern.fullmatch(phrase)), None)

    def _resembles(self, word: str) -> bool:
        close = abs(len(word) - len(self._name)) <= 1
        return close and SequenceMatcher(None, word, self._name).ratio() >= _SOUNDS_ALIKE
