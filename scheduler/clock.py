"""The real clock, and one alarm that is never dropped."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

# The event loop's timers stand still while the machine sleeps, and miss a change of the clock.
LONGEST_SLEEP = timedelta(minutes=1)


class SystemClock:
    """APScheduler only wakes the process. Whether the alarm is due is for `now` to say."""

    def __init__(self) -> None:
        self._scheduler = AsyncIOScheduler(timezone=UTC)
        self._alarm: tuple[datetime, Callable[[], None]] | None = None
        self._closed = False

    def now(self) -> datetime:
        return datetime.now(UTC)

    def wake_at(self, when: datetime, callback: Callable[[], None]) -> None:
        """Call back on the event loop at that time, however late. Replaces the last alarm."""
        if self._closed:
            return
        unchanged = self._alarm is not None and self._alarm[0] == when
        self._alarm = (when, callback)
        if not unchanged:
            self._sleep_until(when)

    def close(self) -> None:
        self._alarm = None
        if self._scheduler.running and not self._closed:
            self._scheduler.shutdown(wait=False)
        self._closed = True

    def _sleep_until(self, when: datetime) -> None:
        self._sleep(min(max(when - self.now(), timedelta()), LONGEST_SLEEP))

    def _sleep(self, delay: timedelta) -> None:
        """Have `_wake` called after the delay. A clock that keeps another time overrides this and `now`."""
        if not self._scheduler.running:
            self._scheduler.start()
        self._scheduler.add_job(
            self._wake_on_loop,
            "date",
            run_date=self.now() + delay,
            id="alarm",
            replace_existing=True,
            # By default a job is dropped when it is a second late, or when the last one has not quite ended.
            misfire_grace_time=None,
            max_instances=100,
        )

    async def _wake_on_loop(self) -> None:
        # APScheduler runs a plain function in a thread, and a coroutine on the loop.
        self._wake()

    def _wake(self) -> None:
        if self._alarm is None:
            return
        when, callback = self._alarm
        if self.now() < when:
            self._sleep_until(when)
        else:
            self._alarm = None
            callback()
