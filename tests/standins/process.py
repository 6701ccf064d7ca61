"""The real `python bot.py run`, in a process of its own, talking to the stand-ins."""

import asyncio
import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# Nothing else is passed on, so that a developer's own keys and proxies cannot reach the bot.
INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "LD_LIBRARY_PATH", "SYSTEMROOT")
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


class Bot:
    """`async with` starts it, and kills whatever is left. It can be started again after it has ended."""

    def __init__(self, env, *, checkout=CHECKOUT):
        self.env, self.checkout = env, checkout
        self.home = Path(env["HOSHI_HOME"])
        self.log = ""  # all that it has printed, over every run
        self.process = None
        self._reading = None

    async def launch(self):
        """Returns at once, while it is still importing."""
        self.home.mkdir(parents=True, exist_ok=True)
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, self.checkout / "bot.py", "run"),
            env={name: os.environ[name] for name in INHERITED if name in os.environ} | self.env,
            cwd=self.home,  # away from the checkout's .env
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reading = asyncio.create_task(self._read())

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
        await asyncio.wait_for(asyncio.shield(self._reading), within)
        return self.process.returncode

    async def terminate(self, within=PATIENCE):
        self.process.terminate()
        return await self.ended(within)

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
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
        if self.process:
            await self.kill()

    async def _read(self):
        async for line in self.process.stdout:
            self.log += line.decode(errors="replace")
        await self.process.wait()
