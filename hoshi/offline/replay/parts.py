"""Cutting a long chat into parts that can be replayed side by side, each in little memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hoshi.offline.export import ExportedMessage

PART_LENGTH = 5000
RUN_UP = 100


@dataclass(frozen=True, slots=True)
class Part:
    messages: Sequence[ExportedMessage]
    # Replayed first and not counted, so that history, cool-downs and the job in hand carry over the cut.
    run_up: Sequence[ExportedMessage] = ()
    quoted: Sequence[ExportedMessage] = ()  # older ones that it replies to


def cut(messages: Sequence[ExportedMessage]) -> Iterator[Part]:
    places = {message.id: place for place, message in enumerate(messages)}
    for start in range(0, len(messages), PART_LENGTH):
        begin, end = max(start - RUN_UP, 0), start + PART_LENGTH
        replied = {places[message.reply_to] for message in messages[begin:end] if message.reply_to in places}
        quoted = [messages[place] for place in sorted(replied) if place < begin]
        yield Part(messages[start:end], messages[begin:start], quoted)
