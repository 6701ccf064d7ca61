import asyncio
import threading
from datetime import timedelta

import pytest

from scheduler.clock import LONGEST_SLEEP, SystemClock
from tests.standins.loop import now, set_now


class VirtualClock(SystemClock):
    def now(self):
        return now()

    def _sleep(self, delay):
        asyncio.get_running_loop().call_later(delay.total_seconds(), self._wake)


@pytest.mark.real_time
async def test_a_late_alarm_rings_on_the_loop_and_replaces_the_one_before():
    clock, rung = SystemClock(), asyncio.Queue()
    clock.wake_at(clock.now(), lambda: rung.put_nowait("replaced"))
    for _ in range(3):
        clock.wake_at(clock.now() - timedelta(days=1), lambda: rung.put_nowait(threading.current_thread()))
        assert await rung.get() is threading.current_thread()
    clock.close()
    clock.close()
    assert rung.empty()


async def test_an_alarm_that_the_machine_slept_through_rings_soon_after():
    clock, rung = VirtualClock(), []
    clock.wake_at(now() + timedelta(hours=8), lambda: rung.append(now()))
    await asyncio.sleep(3600)
    assert rung == []
    set_now(now() + timedelta(hours=9))
    await asyncio.sleep(LONGEST_SLEEP.total_seconds() + 1)
    assert len(rung) == 1


async def test_a_closed_clock_stays_silent():
    clock, rung = VirtualClock(), []
    clock.wake_at(now() + timedelta(seconds=1), lambda: rung.append(1))
    clock.close()
    clock.wake_at(now(), lambda: rung.append(2))
    await asyncio.sleep(5)
    assert rung == []
