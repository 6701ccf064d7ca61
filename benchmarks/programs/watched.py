"""`hoshi run`, printing a line whenever its event loop was held up: when, for how long, and the CPU used."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

from hoshi import cli

TICK = 0.002


async def watch() -> None:
    while True:
        began, cpu = time.perf_counter(), time.process_time()
        await asyncio.sleep(TICK)
        if (stall := time.perf_counter() - began - TICK) > TICK:
            print("stall", began + stall, stall, time.process_time() - cpu, flush=True)


async def watched(work: Coroutine[Any, Any, Any]) -> Any:
    watcher = asyncio.create_task(watch())
    try:
        return await work
    finally:
        watcher.cancel()


if __name__ == "__main__":
    run = asyncio.run
    asyncio.run = lambda work, **options: run(watched(work), **options)  # type: ignore[assignment]
    cli.main()
