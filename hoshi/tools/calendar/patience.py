"""A limit on the processor time that a thread may spend inside a library."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

CALLS_BETWEEN_CHECKS = 2000


class _Expired(BaseException):
    """Not an `Exception`, which the calendar libraries would catch."""


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` once the time is spent.

    A rule such as "every 30 February" keeps dateutil searching until the year 9999 without yielding, and a
    thread cannot be cancelled. A trace function can stop it, as it does when a debugger quits.
    """
    deadline = time.thread_time() + seconds
    calls = count(1)

    def check(*_: object) -> None:
        if next(calls) % CALLS_BETWEEN_CHECKS == 0 and time.thread_time() > deadline:
            raise _Expired

    previous = sys.gettrace()
    sys.settrace(check)
    try:
        yield
    except _Expired:
        raise TimeoutError from None
    finally:
        sys.settrace(previous)
