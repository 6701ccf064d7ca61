"""Running Hoshi on Telegram until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hoshi.app.health import HEARTBEAT_FILE
from hoshi.app.logs import configure_logging
from hoshi.app.wiring import running
from hoshi.channels.telegram import Poller, TelegramChannel
from hoshi.channels.whisper import transcriber
from hoshi.config import Settings
from hoshi.core.errors import Problem
from hoshi.core.ports import Clock
from hoshi.core.words import LANGUAGES, Words
from hoshi.house import House
from hoshi.runtime import Runtime
from hoshi.runtime.access import claim_link
from hoshi.store import Store
from scheduler.clock import SystemClock

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 30


def run(settings: Settings) -> None:
    if not settings.telegram_token:
        raise Problem("TELEGRAM_BOT_TOKEN is not set. Run `hoshi setup`.")
    configure_logging(settings)
    with sole_copy(settings.home):
        asyncio.run(_until_signalled(settings))


@contextmanager
def sole_copy(home: Path) -> Iterator[None]:
    """Hold the data folder, and keep it private. The lock goes with the process, however that ends."""
    os.umask(0o077)
    lock = FileLock(home / "hoshi.lock", blocking=False)
    try:
        home.mkdir(parents=True, exist_ok=True)
        with suppress(PermissionError):  # a mounted folder may belong to someone else
            home.chmod(0o700)
        lock.acquire()
    except Timeout:
        raise Problem(f"Hoshi is already running on the data in {home}.") from None
    except OSError as error:
        raise Problem(f"HOSHI_HOME ({home}) cannot be used: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def on_telegram(
    settings: Settings, clock: Clock, **options: Any
) -> AsyncIterator[tuple[Runtime, Poller]]:
    channel = TelegramChannel(settings.telegram_token, settings.telegram_url)
    with closing(Store(settings.database)) as store:
        async with aclosing(channel):
            identity = await channel.start()
            house = House(settings, store, clock, channel)
            async with running(house, identity, **options) as runtime:
                log.info("Running as @%s, with the %s judge.", identity.username, settings.judge)
                if house.owner is None:
                    log.warning("To become the owner, open %s", claim_link(store, identity.username))
                if not settings.anthropic_key:
                    log.warning(
                        "ANTHROPIC_API_KEY is not set: commands and reminders work, but answers do not."
                    )
                yield runtime, Poller(channel, store, runtime)


async def _until_signalled(settings: Settings) -> None:
    serving = asyncio.create_task(_serve(settings))
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the task by itself
            asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
    with suppress(asyncio.CancelledError):
        await serving
    log.info("Stopped.")


async def _serve(settings: Settings) -> None:
    # The SDKs' classes live for good. Collecting among them slows the start, and would later stall the loop.
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    with closing(SystemClock()) as clock:
        async with on_telegram(settings, clock, transcriber=transcriber(settings)) as (runtime, poller):
            for language in LANGUAGES:  # dates load now, and not while someone waits
                Words(language).moment(clock.now(), clock.now())
            gc.freeze()
            gc.set_threshold(*usual)
            runtime.tasks.spawn(_beat(settings.home / HEARTBEAT_FILE, poller))
            await poller.run()


async def _beat(path: Path, poller: Poller) -> None:
    """The file's time is that of the last poll that worked, for `hoshi health`."""
    while True:
        await poller.polled.wait()
        poller.polled.clear()
        with suppress(OSError):
            await asyncio.to_thread(path.touch)
        await asyncio.sleep(_HEARTBEAT_SECONDS)
