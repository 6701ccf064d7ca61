"""Sorting what people write: a stranger's message, a command, an edit, or one for the gate."""

from dataclasses import dataclass, replace

from hoshi.agent.lines import quoted
from hoshi.core.chats import Chat, Message, Mode, Role
from hoshi.core.events import Said
from hoshi.core.work import Fate, Request
from hoshi.runtime.access import Access
from hoshi.runtime.controls import Controls
from hoshi.runtime.dispatch import Dispatch, parse_command
from hoshi.runtime.history import History
from hoshi.runtime.intake import Intake
from hoshi.runtime.voice import is_spoken
from hoshi.runtime.workshop import Workshop
from hoshi.store import Store
from prompts import say


@dataclass
class Reception:
    store: Store
    access: Access
    history: History
    controls: Controls
    dispatch: Dispatch
    intake: Intake
    workshop: Workshop

    def said(self, said: Said) -> None:
        chat = self.access.chat_for(said.room, said.sender)
        if chat is None:
            self.access.at_the_door(said)
            return
        command = self._is_command(chat, said)
        if chat.mode is Mode.OFF and not command:
            return
        known = self.history.find(chat, said.room.address, said.ref)
        if said.edited and known:
            self._edited(chat, known, said)
        elif not said.edited and not known:
            own_words = parse_command(said.text).argument if command else said.text
            self.access.meet(chat, said.sender, own_words if said.forwarded_from is None else "")
            self.take_up(chat, self.history.keep(chat, said, command=command))

    def take_up(self, chat: Chat, message: Message) -> None:
        if message.role is not Role.COMMAND:
            self.intake.hear(chat, message)
        elif self.controls.floods(message):
            self.store.messages.update(message, pending=False, text="")
        else:
            self.dispatch.command(message)

    def _is_command(self, chat: Chat, said: Said) -> bool:
        command = parse_command(said.text)
        if not command.name or said.forwarded_from is not None or said.sender.is_bot:
            return False
        return command.name in self.dispatch.commands or command.names_the_bot or chat.private

    def _edited(self, chat: Chat, before: Message, said: Said) -> None:
        messages = self.store.messages
        if said.text == before.text or is_spoken(before):
            return
        if before.role is Role.COMMAND or self._is_command(chat, said):
            if before.role is Role.COMMAND and self.dispatch.reruns_on_edit(said.text):
                self.dispatch.command(replace(before, text=said.text))
            return
        message = messages.update(before, text=said.text)
        requests = self.store.requests.where(message=message.id)
        if requests and requests[-1].fate is Fate.WAITING:
            return  # it has not been read yet
        if not self.store.requests.was_heard(message.id):
            self.intake.hear(chat, messages.update(message, at=said.at, pending=True))
        elif self.controls.objection(chat, replace(message, album=None)) is None:
            note = say("turn.edited", before=quoted(before.text))
            fresh = Request(
                chat=chat.id, topic=message.topic, message=message.id, at=said.at, due=said.at, note=note
            )
            last = requests[-1]
            self.workshop.admit(
                replace(fresh, turn=last.turn, direct=last.direct, steers=last.fate is Fate.IN_HAND)
            )
