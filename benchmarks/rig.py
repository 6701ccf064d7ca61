"""One bot in a process of its own, with its stand-ins, its groups and an empty data folder."""

import asyncio
import multiprocessing
import os
import re
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.servers import BotApi, Model
from hoshi.config import Settings
from tests.standins import process
from tests.standins.jev import Jev
from tests.standins.telegram_chats import Chat

PROGRAMS = Path(__file__).with_name("programs")
HOSHI = (sys.executable, str(process.CHECKOUT / "bot.py"), "run")
WATCHED_HOSHI = (sys.executable, str(PROGRAMS / "watched.py"), "run")
BARE = (sys.executable, str(PROGRAMS / "bare.py"))
QUESTION = "@hoshi_bot how long do potatoes take?"
NAMES = ("Ben", "Marisol", "Inés", "Teo")


def nanobot(python: str, *, hears_everything: bool = False) -> tuple[str, ...]:
    return python, str(PROGRAMS / "peer.py"), "open" if hears_everything else "mention"


class Rig(process.Bot):
    pid: int

    def __init__(
        self, command: Sequence[str], home: str, telegram: BotApi, model: Model, jev: Jev, groups: int
    ) -> None:
        self.command, self.telegram, self.model, self.jev = command, telegram, model, jev
        self.people = [telegram.person(name) for name in NAMES]
        self.groups: list[Chat] = [telegram.group("Familia", *self.people) for _ in range(groups)]
        telegram.private(self.people[0])
        env = {
            name: os.environ[name]
            for name in (*process.INHERITED, "TIKTOKEN_CACHE_DIR")
            if name in os.environ
        }
        env |= process.settings(home, telegram, model, jev, owner=self.people[0], groups=self.groups)
        env |= {"HOSHI_MODEL": Settings.model, "HOSHI_DAILY_BUDGET_USD": "1000"}
        if command[0] == sys.executable:
            env["PYTHONPATH"] = str(process.CHECKOUT)
        super().__init__(env)

    async def launch(self) -> None:
        source, output = multiprocessing.Pipe(duplex=False)
        with output:
            program = await asyncio.create_subprocess_exec(
                *self.command,
                env=self.env,
                cwd=self.home,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output.fileno(),
                stderr=output.fileno(),
            )
        self.pid = program.pid
        self._reading = asyncio.create_task(self._read(source, program.wait))

    async def start(self) -> None:
        await self.launch()
        await self.until(lambda: self.telegram.is_polled)

    async def ask(self, group: Chat, text: str = QUESTION, speaker: int = 0) -> float:
        """Seconds until the bot's next post reaches Telegram."""
        posts = len(group.posts)
        question = group.say(self.people[speaker], text)
        await self.until(lambda: len(group.posts) > posts)
        return float(group.posts[posts].real_time - question.real_time)

    async def first_answer(self, group: Chat) -> float:
        """Seconds from launch to the answer to a question that was already waiting."""
        await self.terminate()
        posts = len(group.posts)
        group.say(self.people[0], QUESTION)
        began = time.perf_counter()
        await self.launch()
        await self.until(lambda: len(group.posts) > posts)
        return float(group.posts[posts].real_time - began)

    def mebibytes(self) -> float:
        """Resident memory, with that of every process below it."""
        return _resident_kib(self.pid) / 1024

    def cpu_seconds(self) -> float:
        """Unlike a time by the clock, this changes little when the machine is busy."""
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def longest_stall(self, since: float) -> tuple[float, float]:
        """Of `WATCHED_HOSHI`: seconds by the clock, and seconds of CPU within them."""
        stalls = (
            map(float, line) for line in re.findall(r"^stall (\S+) (\S+) (\S+)$", self.log, re.MULTILINE)
        )
        return max(((wall, cpu) for ended, wall, cpu in stalls if ended > since), default=(0, 0))


def _resident_kib(pid: int) -> int:
    folder = Path(f"/proc/{pid}")
    own = re.findall(r"VmRSS:\s+(\d+)", (folder / "status").read_text())
    children = [child for file in folder.glob("task/*/children") for child in file.read_text().split()]
    return sum(map(int, own)) + sum(_resident_kib(int(child)) for child in children)


@asynccontextmanager
async def rigged(command: Sequence[str], *, groups: int = 1, flood_limits: bool = True) -> AsyncIterator[Rig]:
    """Not yet started, so that its database can be filled first."""
    async with BotApi(flood_limits=flood_limits) as telegram, Model() as model, Jev() as jev:
        with TemporaryDirectory(prefix="hoshi-benchmark-") as home:
            rig = Rig(command, home, telegram, model, jev, groups)
            try:
                yield rig
            finally:
                await rig.__aexit__()
