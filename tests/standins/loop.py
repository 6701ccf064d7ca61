"""An event loop with virtual time: when nothing can run, the clock jumps to the next timer.

`await asyncio.sleep(20)` takes no real time, and `await settle()` returns once everything else is waiting.
Time stands still while an executor job runs. Other threads and other processes are invisible to the loop,
so a test that depends on them is marked `real_time`.
"""

import asyncio
import selectors
from datetime import UTC, datetime, timedelta

START = datetime(2027, 3, 1, 16, 0, tzinfo=UTC)  # a Monday, 10:00 in Chicago
# A busy kernel may hand over loopback bytes a moment after `send` returns.
LOOPBACK_GRACE = 0.001


class _JumpingSelector(selectors.DefaultSelector):
    def __init__(self):
        super().__init__()
        self.time = 0.0
        self.executor_jobs = 0

    def select(self, timeout=None):
        if timeout == 0:
            return super().select(0)
        if timeout is None or self.executor_jobs:
            return super().select(None)
        has_sockets = len(self.get_map()) > 1  # the loop's own wake-up pipe is always there
        ready = super().select(LOOPBACK_GRACE if has_sockets else 0)
        if not ready:
            self.time += timeout
        return ready


class VirtualTimeLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._jumping = _JumpingSelector()
        super().__init__(self._jumping)
        self._clock_resolution = 1e-6  # a nanosecond is lost to rounding after some months
        self.epoch = START

    def time(self):
        return self._jumping.time

    def run_in_executor(self, executor, func, *args):
        job = super().run_in_executor(executor, func, *args)
        self._jumping.executor_jobs += 1
        job.add_done_callback(self._job_done)
        return job

    def _job_done(self, _):
        self._jumping.executor_jobs -= 1


def now():
    """The wall clock: it follows virtual time on a virtual loop, and is the real one otherwise."""
    loop = asyncio.get_running_loop()
    if isinstance(loop, VirtualTimeLoop):
        return loop.epoch + timedelta(seconds=loop.time())
    return datetime.now(UTC)


def set_now(moment):
    """Move the virtual wall clock without firing timers, as if the machine had been asleep."""
    loop = asyncio.get_running_loop()
    loop.epoch = moment.astimezone(UTC) - timedelta(seconds=loop.time())


async def settle():
    await asyncio.sleep(0.01)
