"""The send permit of a volunteered answer, read from the store."""

from hoshi.core.work import Fate
from hoshi.gate.permit import permitted
from hoshi.house import House


def has_permit(house: House, request_id: int) -> bool:
    store = house.store
    request = store.requests.get(request_id)
    if request is None or request.fate is Fate.LEFT_ALONE:
        return False
    question = store.messages[request.message]
    later = (
        (message, decision.answers if (decision := store.decisions.get(message.id)) else None)
        for message in store.messages.after(question)
    )
    chat, now = store.chats[question.chat], house.clock.now()
    return house.after_quiet_hours(chat, now) == now and permitted(question, later, chat, now)
