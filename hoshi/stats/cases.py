"""Labelled decisions as cases for `hoshi eval`."""

import asyncio
import json
from collections.abc import Sequence
from typing import Any

from hoshi.core.chats import Role
from hoshi.core.decisions import Decision, Scene
from hoshi.house import House
from hoshi.house.scenes import scene_of

# JSON leaves these as they are, but some readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


async def eval_file(house: House, labelled: Sequence[Decision]) -> bytes:
    lines = []
    for decision in labelled:
        if message := house.store.messages.get(decision.id):
            chat = _chat(scene_of(house, message, decision.busy))
            case = {"id": str(decision.id), "chat": chat, "busy": decision.busy, "want": decision.label}
            lines.append(json.dumps(case, ensure_ascii=False).translate(_LINE_BREAKS) + "\n")
        await asyncio.sleep(0)
    return "".join(lines).encode()


def _chat(scene: Scene) -> list[dict[str, Any]]:
    messages = [*scene.earlier, scene.message]
    if scene.replied_to and scene.replied_to not in messages and scene.replied_to.role is not Role.COMMAND:
        messages.insert(0, scene.replied_to)
    places: dict[int | None, int] = {}
    chat = []
    for place, message in enumerate(messages):
        reply = {"reply_to": places[message.reply_to]} if message.reply_to in places else {}
        chat.append({"from": message.name, "text": message.text, **reply})
        places[message.id] = place
    return chat
