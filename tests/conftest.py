"""Runs `async def` tests and fixtures on a loop with virtual time, and offers the stand-ins as fixtures."""

import asyncio
import inspect
import logging
import threading

import pytest

from tests.standins.loop import VirtualTimeLoop

STUCK_AFTER = 120  # real seconds
RUNNER = pytest.StashKey[asyncio.Runner]()


def pytest_configure(config):
    config.addinivalue_line("markers", "real_time: runs on an ordinary event loop, for processes and threads")


def run(test, awaitable):
    """One loop serves a test and its fixtures, and is closed after the last of them."""
    if RUNNER not in test.stash:
        virtual = not test.get_closest_marker("real_time")
        test.stash[RUNNER] = asyncio.Runner(loop_factory=VirtualTimeLoop if virtual else None)
        test.addfinalizer(test.stash[RUNNER].close)
    return test.stash[RUNNER].run(watched(awaitable))


async def watched(awaitable):
    """Cancels a stuck test from outside the loop, so that the traceback shows where it waited."""
    cancel = [asyncio.current_task().cancel, f"stuck for {STUCK_AFTER} seconds"]
    watchdog = threading.Timer(STUCK_AFTER, asyncio.get_running_loop().call_soon_threadsafe, cancel)
    watchdog.start()
    try:
        return await awaitable
    finally:
        watchdog.cancel()


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    test = pyfuncitem.obj
    if inspect.iscoroutinefunction(test):
        pyfuncitem.obj = lambda **fixtures: run(pyfuncitem, test(**fixtures))
    try:
        return (yield)
    finally:
        pyfuncitem.obj = test


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    fixture = fixturedef.func

    def returning(**arguments):
        return run(request.node, fixture(**arguments))

    def yielding(**arguments):
        steps = fixture(**arguments)
        yield run(request.node, anext(steps))
        run(request.node, anext(steps, None))

    if inspect.iscoroutinefunction(fixture):
        fixturedef.func = returning
    elif inspect.isasyncgenfunction(fixture):
        fixturedef.func = yielding
    try:
        return (yield)
    finally:
        fixturedef.func = fixture


@pytest.fixture(autouse=True)
def fresh_logging():
    """A command that was run in this process has set logging up for itself."""
    yield
    logging.getLogger().setLevel(logging.WARNING)
    for name in ("hoshi", "scheduler", "hoshi.judges.panel"):
        logging.getLogger(name).setLevel(logging.NOTSET)
        logging.getLogger(name).filters.clear()


@pytest.fixture
async def telegram():
    from tests.standins.telegram import Telegram

    async with Telegram() as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def claude():
    from tests.standins.claude import Claude

    async with Claude() as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def jev():
    from tests.standins.jev import Jev

    async with Jev() as server:
        yield server
    assert server.violations == []
