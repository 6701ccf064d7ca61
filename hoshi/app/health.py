"""Telling, from outside the bot's process, whether it is running and hearing."""

import time
from pathlib import Path

from filelock import FileLock, Timeout

from hoshi.core.errors import Problem

HEARTBEAT_FILE = "heartbeat"
# A long poll lasts 50 seconds, and the heartbeat is written at most every 30.
STALLED_AFTER_SECONDS = 180


def is_running(home: Path) -> bool:
    lock = home / "hoshi.lock"
    try:
        if lock.exists():
            with FileLock(lock, blocking=False):
                pass
    except Timeout:
        return True
    except OSError as error:
        raise Problem(f"HOSHI_HOME ({home}) cannot be used: {error.strerror}.") from None
    return False


def pulse(home: Path) -> str:
    """How it is, in one line, which is a `Problem` if it is not well."""
    if not is_running(home):
        raise Problem(f"Hoshi is not running on the data in {home}.")
    heartbeat = home / HEARTBEAT_FILE
    if not heartbeat.exists():
        raise Problem("Hoshi is running, but has not heard from Telegram yet.")
    age = time.time() - heartbeat.stat().st_mtime
    if age > STALLED_AFTER_SECONDS:
        raise Problem(f"Hoshi is running, but has not heard from Telegram for {age // 60:.0f} minutes.")
    return f"Hoshi is running, and heard from Telegram {max(age, 0):.0f} s ago."
