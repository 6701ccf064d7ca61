"""Turning a voice note into text before the gate sees it."""

import asyncio
import logging

from hoshi.core.chats import MediaKind, Message
from hoshi.core.ports import Transcriber
from hoshi.core.words import Words
from hoshi.house import House

log = logging.getLogger(__name__)

LONGEST_MINUTES = 10
_LARGEST_BYTES = 20_000_000
_PATIENCE_SECONDS = 900  # the first note also downloads the model


def is_spoken(message: Message) -> bool:
    return message.media is not None and message.media.kind is MediaKind.VOICE


def is_unheard(message: Message) -> bool:
    return is_spoken(message) and not message.text


def _too_long(message: Message) -> bool:
    return message.media is not None and message.media.seconds > LONGEST_MINUTES * 60


class Ears:
    def __init__(self, house: House, transcriber: Transcriber | None) -> None:
        self._house = house
        self._transcriber = transcriber

    def can_hear(self, message: Message) -> bool:
        return self._transcriber is not None and is_unheard(message) and not _too_long(message)

    async def listen(self, message: Message) -> str:
        """Empty if nothing could be made out."""
        assert self._transcriber and message.media
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                audio = await self._house.download(message.media, _LARGEST_BYTES)
                return (await self._transcriber.transcribe(audio)).strip()
        except Exception as error:
            log.warning("A voice note could not be transcribed: %s", type(error).__name__)
            return ""

    def excuse(self, message: Message, words: Words) -> str:
        if self._transcriber is None:
            return words("gate.no_ears")
        return words(
            "gate.voice_too_long" if _too_long(message) else "gate.not_heard", minutes=LONGEST_MINUTES
        )
