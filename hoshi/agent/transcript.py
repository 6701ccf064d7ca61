"""A turn's exchange with the model. It only grows, and always reads back as a well-formed request."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from hoshi.agent.model import Block


class Speaker(StrEnum):
    CHAT = "chat"
    MODEL = "model"
    TOOL = "tool"


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: dict[str, Any]


def text_block(text: str) -> Block:
    return {"type": "text", "text": text}


def result_block(call: Call, text: str, *, extra: Iterable[Block] = (), error: bool = False) -> Block:
    content = [text_block(text or "-"), *extra]
    block = {"type": "tool_result", "tool_use_id": call.id, "content": content if len(content) > 1 else text}
    return {**block, "is_error": True} if error else block


class Transcript:
    def __init__(self) -> None:
        self.messages: list[Block] = []
        self.steps = 0

    @classmethod
    def restored(cls, rows: Iterable[tuple[str, str]]) -> "Transcript":
        """Raises `ValueError` if the stored entries cannot have come from a sound turn."""
        transcript = cls()
        try:
            for speaker, blocks in rows:
                transcript.add(Speaker(speaker), json.loads(blocks))
            transcript.open_calls()
        except (LookupError, TypeError) as error:
            raise ValueError("unreadable entry") from error
        return transcript

    def add(self, speaker: Speaker, blocks: list[Block]) -> None:
        waiting = {call.id for call in self.open_calls()}
        if speaker is Speaker.TOOL:
            in_order = all(block["tool_use_id"] in waiting for block in blocks)
        else:
            in_order = not waiting and (speaker is Speaker.CHAT or bool(self.messages))
        if not (blocks and in_order):
            raise ValueError("calls and results do not match")
        role = "assistant" if speaker is Speaker.MODEL else "user"
        self.steps += speaker is Speaker.MODEL
        if self.messages and self.messages[-1]["role"] == role:
            blocks = self.messages.pop()["content"] + blocks
        self.messages.append({"role": role, "content": blocks})

    def calls(self) -> list[Call]:
        """Those of the model's latest message."""
        said, _ = self._latest()
        return [Call(b["id"], b["name"], b["input"]) for b in said if b["type"] == "tool_use"]

    def open_calls(self) -> list[Call]:
        _, heard = self._latest()
        answered = {block.get("tool_use_id") for block in heard}
        return [call for call in self.calls() if call.id not in answered]

    def ended_with(self, tool: str) -> bool:
        """Whether the model last called this tool, nothing failed, and it has been told nothing since."""
        _, heard = self._latest()
        quiet = all(block["type"] == "tool_result" and not block.get("is_error") for block in heard)
        return quiet and any(call.name == tool for call in self.calls())

    def takes_text(self) -> bool:
        """While a web look-up is paused or unfinished, the API accepts tool results and nothing else."""
        said, heard = self._latest()
        finished = {block.get("tool_use_id") for block in said}
        unfinished = any(b["type"] == "server_tool_use" and b["id"] not in finished for b in said)
        return not unfinished and (bool(heard) or not said)

    def count(self, *kinds: str) -> int:
        """Of the blocks of these types, those inside tool results included."""
        blocks = [block for message in self.messages for block in message["content"]]
        results = (block["content"] for block in blocks if block["type"] == "tool_result")
        inner = [block for content in results if isinstance(content, list) for block in content]
        return sum(block["type"] in kinds for block in (*blocks, *inner))

    def _latest(self) -> tuple[list[Block], list[Block]]:
        """The model's latest blocks, and what it has been sent since."""
        last_two = [message["content"] for message in self.messages[-2:]]
        if self.messages and self.messages[-1]["role"] == "assistant":
            return last_two[-1], []
        return (last_two[0], last_two[1]) if len(last_two) == 2 else ([], [])
