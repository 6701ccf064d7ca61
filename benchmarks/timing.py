"""How long one thing took, and how long it held the bot up."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timing:
    seconds: float = 0
    cpu: float = 0
    stall: float = 0
    stall_cpu: float = 0
    fault: str = ""


def untimed(offered: Iterable[str], timed: Iterable[str]) -> dict[str, Timing]:
    """So that a command or tool that is added to Hoshi cannot be missed in silence."""
    known = {word for name in timed for word in name.split()}
    return {name: Timing(fault="NOT TIMED") for name in offered if name not in known}
