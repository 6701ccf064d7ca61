"""Photos and documents as the model takes them. They are downloaded only when they are asked about."""

import asyncio
from base64 import b64encode

from hoshi.agent.model import Block
from hoshi.core.chats import Media, MediaKind
from hoshi.core.errors import Refused
from hoshi.house import House

_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
_PDF = "application/pdf"
IMAGE_BYTES = 7_000_000  # the API takes 10 MB after encoding
PDF_BYTES = 10_000_000
TEXT_BYTES = 1_000_000
TURN_BYTES = 20_000_000  # and 32 MB for a whole request


def is_shown(media: Media) -> bool:
    """A calendar file has a tool of its own."""
    is_calendar = media.mime == "text/calendar" or media.name.lower().endswith(".ics")
    return media.kind in (MediaKind.PHOTO, MediaKind.DOCUMENT) and not is_calendar


async def block_for(house: House, media: Media) -> Block:
    mime = "image/jpeg" if media.kind is MediaKind.PHOTO else media.mime
    if mime in (*_IMAGE_TYPES, _PDF):
        data = await house.download(media, PDF_BYTES if mime == _PDF else IMAGE_BYTES)
        encoded = await asyncio.to_thread(lambda: b64encode(data).decode())
        source = {"type": "base64", "media_type": mime, "data": encoded}
        return {"type": "document" if mime == _PDF else "image", "source": source}
    if not mime.startswith("text/"):
        raise Refused("work.unreadable_file")
    try:
        text = (await house.download(media, TEXT_BYTES)).decode("utf-8-sig")
    except UnicodeError:
        raise Refused("work.not_utf8") from None
    return {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": text or "-"}}
