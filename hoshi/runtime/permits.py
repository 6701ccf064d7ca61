"""The send permit of a volunteered answer, read from the store."""

from hoshi.core.chats import Message
from hoshi.gate.permit import permitted
from hoshi.house import House


def has_permit(house: House, question: Message) -> bool:
    store = house.store
    later = (
        (message, decision.answers if (decision := store.decisions.get(message.id)) else None)
        for message in store.messages.after(question)
    )
    chat, now = store.chats[question.chat], house.clock.now()
    return house.after_quiet_hours(chat, now) == now and permitted(question, later, chat, now)
