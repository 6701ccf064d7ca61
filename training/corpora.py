"""Public corpora as examples. docs/model-card.md credits them."""

import json
import re
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from hoshi.core.decisions import SCENE_LENGTH
from hoshi.judges.embedded.network import Kind
from training.examples import FOR_HOSHI, HOSHI, Example, Line

REQUEST = frozenset({Kind.REQUEST})
# Talk among people. It leaves out the open question, since volunteering there would be an interruption.
AMONG_PEOPLE = frozenset(Kind) - FOR_HOSHI - {Kind.OPEN_QUESTION}

_PERSONAL_INTENTS = {
    "do_you_have_pets",
    "what_are_your_hobbies",
    "where_are_you_from",
    "how_old_are_you",
    "greeting",
    "goodbye",
    "maybe",
}
_IRC_LINE = re.compile(r"\[\d\d:\d\d\] <([^>]+)> (.+)")
_IRC_BOTS = re.compile(r"ubot|floodbot", re.IGNORECASE)
_GAME_LINE = re.compile(r"\[(\d\d):(\d\d):(\d\d)\] ([^:]+): (.+)")
_XSID_TEXT = re.compile(r"^# text ?[=:] (.+)", re.MULTILINE)
_WAKE_WORD = re.compile(r"\b(?:(?:hey|ok|okay) )?(?:olly|ollie|alexa|siri|pda)\b ?")
_SMALL_TALK = re.compile(
    r"\b(?:you|your|yourself|i'm|i (?:feel|am|was|had|love|like|hate)|today was|my day|good morning)\b"
)
_ASKING = re.compile(
    r"\b(?:(?:can|could|would|will) you|do you know|please|remind|tell me|i(?:'d| would) like)\b"
)


def for_training(folder: Path) -> list[Example]:
    return [*clinc(folder), *slurp(folder), *taskmaster(folder), *ubuntu_irc(folder)]


def for_measuring(folder: Path) -> list[Example]:
    """No part of these is trained on."""
    return [*llmafia(folder), *snips(folder), *xsid(folder), *xdailydialog(folder)]


def clinc(folder: Path) -> Iterator[Example]:
    """Small talk that suits a person counts as talk among people. The rest of it is left out."""
    domains = json.loads((folder / "clinc150/domains.json").read_bytes())
    unclear = {*domains["small_talk"], *domains["meta"]} - {"tell_joke", "fun_fact"}
    for rows in json.loads((folder / "clinc150/data_full.json").read_bytes()).values():
        for text, intent in rows:
            if intent in _PERSONAL_INTENTS:
                yield Example(lines=(Line("user", text),), kinds=AMONG_PEOPLE, source="clinc150")
            elif intent not in unclear:
                yield Example(lines=(Line("user", text),), kinds=REQUEST, source="clinc150")


def slurp(folder: Path) -> Iterator[Example]:
    """The text-only part has no intents, so its small talk is told by its wording."""
    texts = set((folder / "slurp/lm.txt").read_text(encoding="utf-8").splitlines())
    for part in ("devel", "test"):
        rows = map(json.loads, (folder / f"slurp/{part}.jsonl").read_bytes().splitlines())
        texts |= {row["sentence"] for row in rows if row["scenario"] != "general"}
    for text in sorted({_WAKE_WORD.sub("", text).strip() for text in texts}):
        if text.count(" ") >= 2 and (_ASKING.search(text) or not _SMALL_TALK.search(text)):
            yield Example(lines=(Line("user", text),), kinds=REQUEST, source="slurp")


def taskmaster(folder: Path) -> Iterator[Example]:
    """The customer's turns, with Hoshi taking the order; and the server's, as a person's to a customer."""
    for dialogue in json.loads((folder / "taskmaster4/data_00.json").read_bytes()):
        lines: tuple[Line, ...] = ()
        for turn in dialogue["utterances"]:
            lines += (Line("user" if turn["speaker"] == "user" else HOSHI, turn["text"]),)
            if turn["speaker"] == "user" and (len(lines) == 1 or "?" in lines[-2].text):
                yield Example(lines=lines, kinds=REQUEST, source="taskmaster4")
            elif turn["speaker"] != "user":
                yield Example(lines=(Line("server", turn["text"]),), kinds=AMONG_PEOPLE, source="taskmaster4")


def ubuntu_irc(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("ubuntu-irc/*/*.raw.txt")):
        rows = map(_IRC_LINE.fullmatch, path.read_text(encoding="utf-8", errors="replace").splitlines())
        lines = [Line(row[1], row[2]) for row in rows if row and not _IRC_BOTS.match(row[1])]
        yield from _among_people([line for line in lines if not line.text.startswith("!")], "ubuntu-irc")


def llmafia(folder: Path) -> Iterator[Example]:
    """Every line of every game, unedited."""
    for path in sorted(folder.glob("llmafia/*/public_daytime_chat.txt")):
        lines, before = [], 0
        for row in map(_GAME_LINE.fullmatch, path.read_text(encoding="utf-8").splitlines()):
            if row:
                second = int(row[1]) * 3600 + int(row[2]) * 60 + int(row[3])
                lines.append(Line(row[4], row[5], pause=max(second - before, 0)))
                before = second
        yield from _among_people(lines, "llmafia")


def snips(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("snips/*/validate_*.json")):
        (rows,) = json.loads(path.read_text(encoding="utf-8", errors="replace")).values()
        for row in rows:
            text = "".join(part["text"] for part in row["data"])
            yield Example(lines=(Line("user", text),), kinds=REQUEST, source="snips")


def xsid(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("xsid/*.test.conll")):
        for text in _XSID_TEXT.findall(path.read_text(encoding="utf-8")):
            yield Example(lines=(Line("user", text),), kinds=REQUEST, source="xsid", language=path.name[:2])


def xdailydialog(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("xdailydialog/*_test_human.txt")):
        for row in path.read_text(encoding="utf-8").splitlines():
            turns = zip(cycle(("first", "second")), row.split("__eou__")[:-1])
            lines = [Line(speaker, text.strip()) for speaker, text in turns]
            yield from _among_people(lines, "xdailydialog", path.name[:2])


def _among_people(lines: list[Line], source: str, language: str = "en") -> Iterator[Example]:
    for last in range(len(lines)):
        shown = tuple(lines[max(last - SCENE_LENGTH, 0) : last + 1])
        yield Example(lines=shown, kinds=AMONG_PEOPLE, source=source, language=language)
