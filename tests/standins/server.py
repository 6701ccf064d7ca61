"""What the stand-ins share: a loopback server, a list of broken rules, injected faults and holds."""

import asyncio
import inspect
import random
import socket
from collections.abc import Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web


class Refusal(Exception):
    """An error that the real service would give, through no fault of the caller's code."""

    def __init__(self, status, message, **details):
        super().__init__(message)
        self.status, self.message, self.details = status, message, details


class Violation(Refusal):
    """An error that correct code never draws. It is recorded as well as answered."""


def require(condition, message, status=400):
    if not condition:
        raise Violation(status, message)


class Hold:
    """Keeps one answer back. `await hold.reached()` waits for the request, `release()` lets it go."""

    def __init__(self):
        self._reached, self._released = asyncio.Event(), asyncio.Event()

    async def reached(self):
        await self._reached.wait()

    def release(self):
        self._released.set()

    async def wait(self):
        self._reached.set()
        await self._released.wait()


@dataclass
class Fault:
    method: str  # "*" is every method
    effect: Refusal | Hold | str
    times: int | None
    rate: float | None
    when: Callable | None


async def result_of(function, *args):
    result = function(*args)
    return await result if inspect.isawaitable(result) else result


class StandIn:
    """Use as `async with`. A subclass supplies `_read`, `_answer` and `_error`.

    A fault strikes once. `times=3` makes it three times, `times=None` until `heal()`, and `rate=0.1` one
    request in ten, drawn from `seed`. `when` narrows it by a function of the request's parameters.
    """

    def __init__(self, *, seed=0, latency=0.0):
        self.violations = []
        self.latency = latency
        self._faults = []
        self._random = random.Random(seed)
        self._port = 0

    def fail(self, method, status, message=None, *, retry_after=None, **how):
        """Answer with an error, without acting on the request."""
        details = {} if retry_after is None else {"retry_after": retry_after}
        self._inject(method, Refusal(status, message or f"Error {status}", **details), **how)

    def hang(self, method, **how):
        """Neither act nor answer."""
        self._inject(method, "hang", **how)

    def drop(self, method, **how):
        """Act on the request, then cut the connection instead of answering."""
        self._inject(method, "drop", **how)

    def hold(self, method="*", *, when=None):
        """Keep the next such request waiting until the returned `Hold` is released."""
        hold = Hold()
        self._inject(method, hold, when=when)
        return hold

    def heal(self):
        self._faults.clear()

    async def go_down(self):
        """Cut every connection and refuse new ones. The port stays reserved."""
        self._listener.close()
        self._bind()
        for connection in self._runner.server.connections:
            if connection.transport:
                connection.transport.abort()
        await asyncio.sleep(0)

    async def come_back(self):
        loop = asyncio.get_running_loop()
        self._listener = await loop.create_server(self._runner.server, sock=self._socket, backlog=1024)

    @asynccontextmanager
    async def down(self):
        await self.go_down()
        try:
            yield
        finally:
            await self.come_back()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._port}"

    async def __aenter__(self):
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/{path:.*}", self._serve)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, keepalive_timeout=1e9)
        await self._runner.setup()
        self._bind()
        await self.come_back()
        return self

    async def __aexit__(self, *_):
        reserved = self._socket
        await self.go_down()
        await self._runner.cleanup()
        reserved.close()
        self._socket.close()

    def _bind(self):
        self._socket = socket.socket(proto=socket.IPPROTO_TCP)  # asyncio sets TCP_NODELAY only if it is named
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind(("127.0.0.1", self._port))
        self._port = self._socket.getsockname()[1]

    def _inject(self, method, effect, *, times=1, rate=None, when=None):
        self._faults.append(Fault(method, effect, times if rate is None else None, rate, when))

    def _strike(self, method, params):
        for fault in self._faults:
            if fault.method not in (method, "*") or fault.times == 0:
                continue
            if fault.when and not fault.when(params):
                continue
            if fault.rate is not None and self._random.random() >= fault.rate:
                continue
            if fault.times:
                fault.times -= 1
            return fault.effect
        return None

    async def _serve(self, request):
        method, params, effect = request.path.rsplit("/", 1)[-1], {}, None
        try:
            method, params = await self._read(request)
            effect = self._strike(method, params)
            if self.latency:
                await asyncio.sleep(self.latency)
            if isinstance(effect, Refusal):
                return self._error(effect, method, params)
            if isinstance(effect, Hold):
                await effect.wait()
            if effect == "hang":
                await asyncio.Future()
            response = await self._answer(method, params)
        except Refusal as refusal:
            if isinstance(refusal, Violation):
                self.violations.append(f"{method}: {refusal.message}")
            response = self._error(refusal, method, params)
        except ConnectionError:
            return web.Response()  # the caller went away in mid-request
        except Exception as error:  # a broken script must fail its test, not pass for an outage
            self.violations.append(f"{method}: the stand-in raised {error!r}")
            raise
        if effect == "drop" and request.transport:
            request.transport.abort()
        return response
