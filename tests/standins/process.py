"""The real `python bot.py run`, in a process of its own, talking to the stand-ins."""

import asyncio
import multiprocessing
import os
import runpy
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# Nothing else is passed on, so that a developer's own keys and proxies cannot reach the bot.
INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "LD_LIBRARY_PATH", "SYSTEMROOT")
SLOW_IMPORTS = ["hoshi.cli", "hoshi.app.bot", "hoshi.judges.claude", "hoshi.judges.jev"]
PATIENCE = 60  # seconds; only a failure waits this long


def settings(home, telegram, claude=None, jev=None, *, owner=None, groups=()):
    """The environment of a bot that uses these stand-ins, and keeps its data in `home`."""
    env = {
        "HOSHI_HOME": str(home),
        "HOSHI_TIMEZONE": "America/Chicago",
        "HOSHI_OWNER_ID": str(owner.id) if owner else "",
        "HOSHI_ALLOWED_CHATS": ",".join(str(group.id) for group in groups),
        "TELEGRAM_BOT_TOKEN": telegram.token,
        "TELEGRAM_API_URL": telegram.url,
    }
    if claude:
        env |= {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
    if jev:
        env |= {"TYPESAFE_API_KEY": jev.key, "TYPESAFE_BASE_URL": jev.url}
    return env


def _run_script(script, env, output):
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(env["HOSHI_HOME"])
    sys.argv = [script, "run"]
    runpy.run_path(script, run_name="__main__")


class Bot:
    """`async with` starts it, and kills whatever is left. It can be started again after it has ended.

    Importing takes seconds. With `forked=True` each run is forked from a parent that has done only that.
    """

    def __init__(self, env, *, forked=False):
        self.env, self.forked = env, forked
        self.home = Path(env["HOSHI_HOME"])
        self.log = ""  # all that it has printed, over every run
        self.pid = None
        self._reading = None

    async def launch(self):
        """Returns at once, while it is still starting."""
        self.home.mkdir(parents=True, exist_ok=True)
        script = str(CHECKOUT / "bot.py")
        env = {name: os.environ[name] for name in INHERITED if name in os.environ} | self.env
        source, output = multiprocessing.Pipe(duplex=False)
        with output:
            if self.forked:
                forks = multiprocessing.get_context("forkserver")
                # A child imports the main module again, so what that needs is loaded beforehand too.
                forks.set_forkserver_preload([*SLOW_IMPORTS, *({"pytest", "aiohttp.web"} & set(sys.modules))])
                process = forks.Process(target=_run_script, args=(script, env, output))
                await asyncio.to_thread(process.start)
                wait = partial(asyncio.to_thread, lambda: process.join() or process.exitcode)
            else:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, script, "run"),
                    env=env,
                    cwd=self.home,  # away from the checkout's .env
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=output.fileno(),
                    stderr=output.fileno(),
                )
                wait = process.wait
        self.pid = process.pid
        self._reading = asyncio.create_task(self._read(source, wait))

    async def start(self):
        """Returns once it is running."""
        earlier = len(self.log)
        await self.launch()
        await self.until(lambda: "Running as" in self.log[earlier:])

    async def until(self, condition, within=PATIENCE):
        """The condition's first true value. Fails, with the log, if the process ends or time runs out."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + within
        while not (value := condition()):
            assert not self._reading.done(), f"The bot has ended:\n{self.log[-4000:]}"
            assert clock() < deadline, f"Still waiting after {within} s:\n{self.log[-4000:]}"
            await asyncio.sleep(0.01)
        return value

    async def ended(self, within=PATIENCE):
        """Its exit status."""
        return await asyncio.wait_for(asyncio.shield(self._reading), within)

    async def terminate(self, within=PATIENCE):
        os.kill(self.pid, signal.SIGTERM)
        return await self.ended(within)

    async def kill(self):
        if not self._reading.done():
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        return await self.ended()

    def rows(self, sql, *values):
        """Read-only, so that recovering from a crash is left to the bot."""
        with closing(sqlite3.connect(f"{(self.home / 'hoshi.db').as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(sql, values).fetchall()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        if self.pid:
            await self.kill()

    async def _read(self, source, wait):
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(lines), source
        )
        async for line in lines:
            self.log += line.decode(errors="replace")
        return await wait()
