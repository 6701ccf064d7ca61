"""Chooses between replying now, soon, later and not at all."""

import math
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from hoshi.pacing.kinds import Kind


@dataclass(frozen=True)
class Rhythm:
    """Chances from 0 to 1, and the limits of each wait in seconds."""

    delay: float = 0.35
    delay_min_s: float = 60.0
    delay_max_s: float = 180.0
    revisit: float = 0.10
    revisit_min_s: float = 600.0
    revisit_max_s: float = 43_200.0
    skip: float = 0.15
    silent_on_revisit: float = 0.0

    def __post_init__(self) -> None:
        if not all(0 <= p <= 1 for p in (self.delay, self.revisit, self.skip, self.silent_on_revisit)):
            raise ValueError("A rhythm's chances lie between 0 and 1.")
        if not 0 <= self.delay_min_s <= self.delay_max_s < self.revisit_min_s <= self.revisit_max_s:
            raise ValueError("A rhythm's waits run from short to long: first the delay, then the revisit.")


class Outcome(StrEnum):
    NOW = "now"
    DELAY = "delay"
    REVISIT = "revisit"
    SKIP = "skip"


@dataclass(frozen=True, slots=True)
class Plan:
    outcome: Outcome
    until: datetime


def plan(
    kind: Kind, rhythm: Rhythm, now: datetime, waiting_until: datetime | None, rng: random.Random
) -> Plan:
    """When to answer a message, and with it the batch that is waiting until `waiting_until`.

    A batch only ever moves earlier, so a stream of messages cannot put its reply off.
    """
    now = now.astimezone(UTC)  # Sums in a local zone go by the wall clock, which jumps twice a year.
    if kind is Kind.URGENT:
        return Plan(Outcome.NOW, now)

    if waiting_until is not None:
        left = (waiting_until - now).total_seconds()
        if left <= 0:
            return Plan(Outcome.NOW, now)
        if left <= rhythm.delay_max_s:
            return Plan(Outcome.DELAY, waiting_until)
        if kind is not Kind.NEEDS_ANSWER:
            return Plan(Outcome.REVISIT, waiting_until)

    if kind is Kind.ACKNOWLEDGEMENT and rng.random() < rhythm.skip:
        return Plan(Outcome.SKIP, now)
    if kind is Kind.LIGHT and rng.random() < rhythm.revisit:
        seconds = math.exp(rng.uniform(math.log(rhythm.revisit_min_s), math.log(rhythm.revisit_max_s)))
        return Plan(Outcome.REVISIT, now + timedelta(seconds=seconds))
    if rng.random() < rhythm.delay:
        seconds = rng.uniform(rhythm.delay_min_s, rhythm.delay_max_s)
        return Plan(Outcome.DELAY, now + timedelta(seconds=seconds))
    return Plan(Outcome.NOW, now)
