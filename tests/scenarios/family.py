"""A family's group with the whole of Hoshi in it, talking to the stand-ins through the real SDKs."""

import asyncio
import re
from contextlib import AsyncExitStack
from random import Random

from hoshi import config
from hoshi.app.bot import on_telegram
from scheduler.clock import SystemClock
from tests.standins import loop

FOR_HOSHI = {"for_hoshi": 0.95}
SAME_PLAN = {"for_hoshi": 0.95, "same_plan": 0.95}
OPEN_QUESTION = {"open_request": 0.95, "can_help": 0.9}
ANSWERED = {"answered": 0.95}
GOOD_NEWS = {"good_news": 0.95}


class VirtualClock(SystemClock):
    timer = None

    def now(self):
        return loop.now()

    def _sleep(self, delay):
        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_later(delay.total_seconds(), self._wake)


def number_of(request, text):
    """The id under which the model was shown the message with these words."""
    return int(re.findall(rf"^#(\d+) .*{re.escape(text)}", request.text, re.MULTILINE)[-1])


class Family:
    """Ben owns the bot. The judge says "chatter" unless a message is said with `judged=`."""

    def __init__(self, telegram, claude, jev, home):
        self.telegram, self.claude, self.jev, self.home = telegram, claude, jev, home
        self.ben, self.ines, self.teo = (telegram.person(name) for name in ("Ben", "Inés", "Teo"))
        self.marisol = telegram.person("Marisol", language="es")
        self.group = telegram.group("Familia", self.ben, self.marisol, self.ines, self.teo)
        self.owner_chat = telegram.private(self.ben)
        self.verdicts = {}
        jev.respond = lambda asked: self.verdicts.get(asked.state["message"]["text"], {})
        self.expects_errors = False
        self.options = {"random": Random(0)}
        self.env = {
            "TELEGRAM_BOT_TOKEN": telegram.token,
            "TELEGRAM_API_URL": telegram.url,
            "ANTHROPIC_API_KEY": claude.key,
            "ANTHROPIC_BASE_URL": claude.url,
            "TYPESAFE_API_KEY": jev.key,
            "TYPESAFE_BASE_URL": jev.url,
            "HOSHI_HOME": str(home),
            "HOSHI_OWNER_ID": str(self.ben.id),
            "HOSHI_ALLOWED_CHATS": str(self.group.id),
            "HOSHI_TIMEZONE": "America/Chicago",
        }
        self._running = None

    # The process

    async def start(self, **env):
        self.env |= env
        self._running, self.clock = AsyncExitStack(), VirtualClock()
        self._running.callback(self.clock.close)
        started = on_telegram(config.parse(self.env), self.clock, **self.options)
        self.runtime, poller = await self._running.enter_async_context(started)
        self.store = self.runtime.house.store
        self.runtime.tasks.spawn(poller.run())
        await self.settle()

    async def stop(self):
        if self._running:
            running, self._running = self._running, None
            await running.aclose()

    async def crash(self):
        """End every task where it stands, sends in flight included."""
        await self.runtime.close(grace_seconds=0)
        await self.stop()

    async def restart(self, **env):
        await self.crash()
        await self.start(**env)

    # Time

    async def settle(self):
        """Until nothing more happens at once. A second passes, so that flood limits seldom hold a post."""
        await asyncio.sleep(1)

    async def skip_to(self, moment):
        """Jump the wall clock, without living through every poll in between."""
        loop.set_now(moment)
        if self._running:
            self.clock._wake()
            await self.settle()

    async def skip(self, delta):
        await self.skip_to(loop.now() + delta)

    # People

    async def say(self, person, text="", *, judged=None, chat=None, **options):
        if judged is not None:
            self.verdicts[text] = judged
        message = (chat or self.group).say(person, text, **options)
        await self.settle()
        return message

    async def press(self, person, message, label):
        press = message.chat.press(person, message, label)
        await self.settle()
        return press

    # What Hoshi has stored

    def chat(self, chat=None):
        return self.store.chats.at((chat or self.group).id)

    def stored(self, message):
        return self.store.messages.find(chat=self.chat(message.chat).id, ref=message.id)

    def decision(self, message):
        return self.store.decisions[self.stored(message).id]

    def fate(self, message):
        return self.store.requests.where(message=self.stored(message).id)[-1].fate

    def reminders(self, chat=None):
        return self.store.reminders.pending(self.chat(chat).id)
