"""What a judge is shown of a stored message."""

from hoshi.core.chats import Message
from hoshi.core.decisions import SCENE_LENGTH, Scene
from hoshi.gate.tuning import RECENT
from hoshi.house import House

_CORRECTIONS_SHOWN = 6


def scene_of(house: House, message: Message, busy: str | None) -> Scene:
    store = house.store
    return Scene(
        name=house.settings.name,
        earlier=tuple(store.messages.before(message, SCENE_LENGTH)),
        message=message,
        replied_to=store.messages.get(message.reply_to),
        busy=busy,
        corrections=store.decisions.corrections(message.chat, message.at - RECENT, _CORRECTIONS_SHOWN),
    )
