"""What the hosted judges are shown and asked, and checking what they answer."""

from collections.abc import Mapping
from typing import Any

import prompts
from hoshi.core.chats import Message
from hoshi.core.decisions import Answers, Scene
from hoshi.core.words import clip

_EARLIER_CHARACTERS = 200
_MESSAGE_CHARACTERS = 1500


def questions(*, busy: bool) -> dict[str, dict[str, str]]:
    """The code knows whether Hoshi is busy, so no judge is asked that."""
    asked = prompts.table("judge")["questions"]
    return {name: words for name, words in asked.items() if busy or name != "same_plan"}


def state(scene: Scene) -> dict[str, Any]:
    message = _described(scene.message, scene, _MESSAGE_CHARACTERS)
    if scene.replied_to:
        message["replies_to"] = _described(scene.replied_to, scene, _EARLIER_CHARACTERS)
    shown: dict[str, Any] = {"assistant": scene.name}
    if scene.corrections:
        shown["corrections"] = [
            {"text": clip(example.text, _EARLIER_CHARACTERS), "for_assistant": example.for_hoshi}
            for example in scene.corrections
        ]
    shown["earlier"] = [_described(earlier, scene, _EARLIER_CHARACTERS) for earlier in scene.earlier]
    if scene.busy:
        shown["job_in_hand"] = scene.busy
    return {**shown, "message": message}


def checked(given: Mapping[str, Any], scene: Scene) -> Answers | None:
    """None if an answer is missing or impossible, which neither SDK notices."""
    answers: dict[str, Any] = {name: given.get(name) for name in questions(busy=bool(scene.busy))}
    valid = all(type(value) in (int, float) and 0 <= value <= 1 for value in answers.values())
    return Answers(**answers) if valid else None


def _described(message: Message, scene: Scene, limit: int) -> dict[str, Any]:
    described: dict[str, Any] = {"from": message.name, "text": clip(message.text, limit)}
    if message.media:
        described["attached"] = str(message.media.kind)
    if message.forwarded_from is not None:
        described["forwarded"] = True
    if (minutes := int((scene.message.at - message.at).total_seconds() // 60)) > 1:
        described["minutes_earlier"] = minutes
    return described
