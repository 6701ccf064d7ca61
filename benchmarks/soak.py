"""Kill the real process again and again, under traffic and failing services, then count what went wrong.

    python -m benchmarks.soak --kills 200 --seed 1

The seed fixes the traffic and the plan of kills and faults. Timing is real, so no two runs are quite alike.
"""

import argparse
import asyncio
import json
import re
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random
from time import monotonic

from hoshi.core.words import Words
from prompts import say
from tests.standins.claude import Claude, Reply, call
from tests.standins.jev import Jev
from tests.standins.process import Bot, settings
from tests.standins.telegram import Telegram
from tests.standins.telegram_rules import FloodControl

GROUPS = 12
MESSAGES_A_SECOND = 10
# A life is measured in calls to the services, and people wait for a bot that is behind. So a slow machine
# takes longer over the same soak.
MOST_CALLS_IN_A_LIFE = 70
MOST_UNFINISHED = 25
LULL = 5  # seconds, after which a kill no longer waits for its call
KILLS_BETWEEN_OUTAGES = 20
IN_FLIGHT = 2  # seconds before a kill in which a send's response may not have been stored
DRAIN_SECONDS = 300
FAILURES = ("failed", "model_down", "timed_out", "too_many_steps", "parked_one")
UNFINISHED = """SELECT (SELECT count(*) FROM inbox WHERE payload IS NOT NULL) + (SELECT count(*) FROM outbox)
    + (SELECT count(*) FROM messages WHERE pending) + (SELECT count(*) FROM jobs)
    + (SELECT count(*) FROM requests WHERE fate IN ('waiting', 'in_hand'))
    + (SELECT count(*) FROM reminders WHERE due IS NOT NULL)"""


# The models. Each request carries a ticket, which its answer, its write and its reminder repeat.


def judgment(text):
    return {"for_hoshi": 0.95 * ("ticket" in text), "same_plan": 0.95 * ("also" in text)}


def claude_judgment(request):
    chances = judgment(json.loads(request.latest)["message"]["text"])
    return {name: chances.get(name, 0.02) for name in request.schema["properties"]}


def model_reply(request):
    """It knows only what the transcript tells it, so a job that forgets a write makes it write again."""
    opening, *news = [
        block["text"]
        for message in request.messages
        for block in message["content"]
        if message["role"] == "user" and block["type"] == "text"
    ]
    headings = "|".join(re.escape(say(f"turn.{kind}")) for kind in ("asked", "failed_open", "backlog"))
    shown = "\n".join((re.split(headings, opening)[-1], *news))
    lines = re.findall(r"^#\d+ .*?(\w+) (ticket\d+).*(?:\n([^#].*))?", shown, re.MULTILINE)
    # Only for a request that comes round again does it look up what it has already said and done.
    again = {ticket for _, ticket, note in lines if say("turn.seen_before") in note}
    answered = again & set(re.findall(r"answering (ticket\d+)", request.text))
    kept = again & set(
        re.findall(r'(?:^note \d+|Reminder set)[^"\n]*"?(ticket\d+)', request.text, re.MULTILINE)
    )
    asked = {ticket: verb for verb, ticket, _ in lines if ticket not in answered}
    if not asked or say("turn.closing") in news:
        return [call("stay_silent")]
    held = {block["tool_use_id"] for block in request.blocks("tool_result") if say("turn.held") in str(block)}
    tried = {block["input"].get("text") for block in request.blocks("tool_use") if block["id"] not in held}
    writes = [
        # Unlike a reminder, a note is stored again however many like it there are.
        call("note", text=ticket, promised=True)
        if verb == "note"
        else call("set_reminder", text=ticket, when="in 4 seconds")
        for ticket, verb in asked.items()
        if verb in ("note", "ring") and ticket not in tried | kept
    ]
    return writes or [", ".join(f"answering {ticket}" for ticket in asked)]


# The services


class Watched:
    """A stand-in that reports each request, and the fault that strikes it."""

    def __init__(self, on_request, **options):
        super().__init__(**options)
        self._on_request = on_request

    def _strike(self, method, params):
        effect = super()._strike(method, params)
        self._on_request(self, method, params, str(getattr(effect, "status", effect or "")))
        return effect

    def misbehave(self, method):
        self.fail(method, 429, retry_after=1, rate=0.02)
        self.fail(method, 500, rate=0.015)
        self.fail(method, 502, rate=0.015)
        self.drop(method, rate=0.03)
        self.hang(method, rate=0.01)


class WatchedClaude(Watched, Claude):
    name = "Claude"


class WatchedJev(Watched, Jev):
    name = "Jev"


class WatchedTelegram(Watched, Telegram):
    name = "Telegram"

    async def _answer(self, method, params):
        response = await super()._answer(method, params)
        await asyncio.sleep(self._random.uniform(0, 0.04))  # done, and the bot does not know yet
        return response

    def forget_floods(self):
        """A new process cannot know how fast the last one was sending."""
        self._flood = FloodControl()


@dataclass
class Sending:
    """One sendMessage, as Telegram saw it."""

    post: tuple  # chat, the message replied to, text
    at: float
    fault: str
    cut_off: bool = False  # by a kill


class Soak:
    def __init__(self, seed):
        self.plan, self.talk, self.pace = (Random(f"{seed} {use}") for use in ("plan", "talk", "pace"))
        self.telegram = WatchedTelegram(self._seen, seed=seed)
        self.claude = WatchedClaude(self._seen, seed=seed + 1, respond=self._reply, judge=claude_judgment)
        self.jev = WatchedJev(
            self._seen, seed=seed + 2, latency=0.03, respond=lambda a: judgment(a.state["message"]["text"])
        )
        self.counts, self.breaches = Counter(), []
        self.said = []  # (message, verb, ticket); chatter has neither
        self.sendings = []
        self.spent_attempts = defaultdict(int)  # a waiting post's text -> the most that its outbox row showed
        self._tickets = count(1)
        self._log_at_last_kill = 0
        self._requested = defaultdict(asyncio.Event)

    async def run(self, home, kills, linger):
        async with self.telegram, self.claude, self.jev:
            self.people = [self.telegram.person(name) for name in ("Ben", "Ana", "Teo")]
            self.groups = [self.telegram.group(f"Family {n}", *self.people) for n in range(GROUPS)]
            self.telegram.private(self.people[0])
            env = settings(
                home, self.telegram, self.claude, self.jev, owner=self.people[0], groups=self.groups
            )
            async with Bot(env | {"HOSHI_DAILY_BUDGET_USD": "100000"}, forked=True) as self.bot:
                await self._torment(kills, linger)
                await self.bot.until(
                    lambda: self.telegram.is_polled and not self._unfinished(), DRAIN_SECONDS
                )
                if status := await self.bot.terminate():
                    self.breaches.append(f"SIGTERM ended it with status {status}")
        self._check_messages()
        self._check_doubles()
        self._check_health()

    async def _torment(self, kills, linger):
        services = (self.telegram, self.claude, self.jev)
        for service in services:
            service.misbehave("*")
        traffic = asyncio.create_task(self._traffic())
        try:
            for number in range(1, kills + 1):
                if number % KILLS_BETWEEN_OUTAGES == 0:  # longer than the SDK's own retries
                    self.claude.fail("messages", 529, times=12)
                    self.jev.fail("systemone", 503, times=4)
                await self._kill_at_some_moment()
                if number == kills:
                    for service in services:
                        service.heal()
                await self.bot.launch()
            if linger:  # no life so far was long enough for these timeouts to run out
                await self.bot.until(lambda: self.telegram.is_polled)
                self.telegram.hang("sendMessage")
                self.telegram.hang("getUpdates")
                self.claude.hang("messages")
                await asyncio.sleep(linger)
        finally:
            traffic.cancel()

    async def _kill_at_some_moment(self):
        calls, jitter = self.plan.randrange(MOST_CALLS_IN_A_LIFE), self.plan.uniform(0, 0.06)
        # The last call before the kill is often of a kind after which there is much to lose.
        last = self.plan.choice(("*", "*", "getUpdates", "messages", "sendMessage"))
        if self.plan.random() < 0.1:  # while it starts, and takes up what the last run left
            calls, last = 0, "getMe"
        with suppress(TimeoutError):
            for method in (*"*" * calls, last):
                self._requested[method].clear()
                await asyncio.wait_for(self._requested[method].wait(), LULL)
        await asyncio.sleep(jitter)
        killed_at = monotonic()
        if (status := await self.bot.kill()) != -9:
            self.breaches.append(f"it ended by itself, with status {status}")
        self._take_stock(killed_at)

    def _take_stock(self, killed_at):
        running = "Running as" in self.bot.log[self._log_at_last_kill :]
        self._log_at_last_kill = len(self.bot.log)
        self.telegram.forget_floods()
        for sending in {sending.post[0]: sending for sending in self.sendings}.values():
            sending.cut_off |= killed_at - sending.at < IN_FLIGHT
        in_flight = self.bot.rows(
            "SELECT text, attempts FROM outbox JOIN messages m ON m.id = message WHERE attempts"
        )
        for text, attempts in in_flight:
            self.spent_attempts[text] = attempts
        self.counts["kills"] += 1
        self.counts["kills while starting"] += not running
        self.counts["kills with a job under way"] += running and bool(self.bot.rows("SELECT 1 FROM jobs"))
        self.counts["kills with a send under way"] += running and bool(in_flight)

    def _unfinished(self):
        return len(self.telegram.unacknowledged) + self.bot.rows(UNFINISHED)[0][0]

    def _seen(self, service, method, params, fault):
        self._requested[method].set()
        self._requested["*"].set()
        if fault:
            kind = {"429": "429s", "hang": "hangs", "drop": "lost responses"}.get(fault, "5xx")
            self.counts[f"faults: {service.name} {kind}"] += 1
        if method == "sendMessage":
            post = (params["chat_id"], params.get("reply_parameters", {}).get("message_id"), params["text"])
            self.sendings.append(Sending(post, monotonic(), fault))

    def _reply(self, request):
        return Reply(*model_reply(request), delay=self.pace.uniform(0, 0.3))

    async def _traffic(self):
        while True:
            await asyncio.sleep(self.talk.expovariate(MESSAGES_A_SECOND))
            while self._unfinished() > MOST_UNFINISHED:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            group, person = self.talk.choice(self.groups), self.talk.choice(self.people)
            kind = self.talk.choices(("chatter", "request", "command"), (5, 4, 1))[0]
            if kind == "chatter":
                self.said.append((group.say(person, f"lovely weather, day {len(self.said)}"), None, None))
            elif kind == "command":
                self._ask(group, person, "/remind in 3 seconds {ticket}", "command")
            else:
                self._request(group, person, "")
                if self.talk.random() < 0.3:
                    await asyncio.sleep(self.talk.uniform(0, 0.3))
                    self._request(group, person, "also ")

    def _request(self, group, person, also):
        address = self.talk.choice(("@hoshi_bot ", "Hoshi, ", "", ""))
        verb = self.talk.choice(("explain", "note", "ring"))
        self._ask(group, person, f"{address}{also}please {verb} {{ticket}}", verb)

    def _ask(self, group, person, words, verb):
        ticket = f"ticket{next(self._tickets):05}"
        self.said.append((group.say(person, words.format(ticket=ticket)), verb, ticket))

    # The checks

    def _check_messages(self):
        logged = Counter(
            self.bot.rows(
                """SELECT address, ref FROM messages m JOIN chats c ON c.id = m.chat
                LEFT JOIN decisions d ON d.id = m.id WHERE d.id OR role = 'command'"""
            )
        )
        notes = Counter(text for (text,) in self.bot.rows("SELECT text FROM notebook"))
        reminders = Counter(text for (text,) in self.bot.rows("SELECT text FROM reminders"))
        for message, verb, ticket in self.said:
            self.counts["messages"] += 1
            self._expect("messages not logged once", logged[message.chat.id, message.id] == 1, message)
            if not ticket:
                continue
            posts = {(post.reply_to, post.text) for post in message.chat.posts}
            failed = self._check_answer(message, verb, ticket, posts)
            writes = notes[ticket] + reminders[ticket]
            set_again = any(re.search(rf"Already set .*{ticket}", text) for _, text in posts)
            self.counts["writes"] += writes
            self._expect("writes repeated", writes <= 1 and not set_again, message)
            self._expect("writes lost", writes or failed or verb == "explain", message)
            if reminders[ticket]:
                rung = Words("en")("reminders.fired", text=ticket)
                self._check_once("reminders", sum(text.startswith(rung) for _, text in posts), rung, message)

    def _check_answer(self, message, verb, ticket, posts):
        """Whether the asker was told of a failure instead."""
        apologies = tuple(Words("en")(f"work.{reason}") for reason in FAILURES)
        failures = sum(to is message and text.startswith(apologies) for to, text in posts)
        answer = f"Reminder set .*{ticket}" if verb == "command" else f"answering {ticket}"
        self.counts["requests told of a failure"] += failures
        answers = sum(bool(re.search(answer, text)) for _, text in posts)
        self._check_once("requests", max(answers, failures), answer, message)
        return bool(failures)

    def _check_once(self, what, posts, pattern, message):
        """A post is sent twice at most. If neither outcome was known and neither arrived, it is gone."""
        self.counts[what] += 1
        self._expect(f"{what} served twice", posts <= 1, message)
        hung = sum(s.fault == "hang" for s in self.sendings if not posts and re.search(pattern, s.post[2]))
        spent = max((n for text, n in self.spent_attempts.items() if re.search(pattern, text)), default=0)
        given_up = not posts and max(hung, spent) >= 2
        self.counts["posts lost because both sends had an unknown outcome"] += given_up
        self._expect(f"{what} lost otherwise", posts or given_up, message)

    def _check_doubles(self):
        unknown = {s.post for s in self.sendings if s.fault == "drop" or (s.cut_off and not s.fault)}
        copies = Counter(
            (group.id, post.reply_to and post.reply_to.id, post.text)
            for group in self.groups
            for post in group.posts
        )
        for post, times in copies.items():
            self.counts["posts"] += 1
            self.counts["posts doubled after an unknown outcome"] += times == 2 and post in unknown
            self._expect("posts doubled otherwise", times <= 1 + (post in unknown), post)

    def _check_health(self):
        faults = {
            "rules of a service broken": self.telegram.violations
            + self.claude.violations
            + self.jev.violations,
            "errors logged": re.findall(r" ERROR .*|Traceback.*", self.bot.log),
            "database faults": [
                *(row for row in self.bot.rows("PRAGMA integrity_check") if row != ("ok",)),
                *self.bot.rows("PRAGMA foreign_key_check"),
            ],
        }
        for name, found in faults.items():
            self.counts[name] = len(found)
            self.breaches += [f"{name}: {fault}" for fault in found]

    def _expect(self, breach, holds, about):
        self.counts[breach] += not holds
        if not holds:
            self.breaches.append(f"{breach}: {about}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--linger", type=float, default=10, help="seconds of traffic after the last kill")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the database and the log")
    options = parser.parse_args()
    soak = Soak(options.seed)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the bot is not left running
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.keep or Path(scratch)).resolve()
        home.mkdir(exist_ok=not options.keep)
        try:
            asyncio.run(soak.run(home, options.kills, options.linger))
        finally:
            (home / "log.txt").write_text(soak.bot.log, encoding="utf-8")
    for name, number in sorted(soak.counts.items()):
        print(f"{number:6}  {name}")
    print(*soak.breaches or ["No breach."], sep="\n")
    sys.exit(bool(soak.breaches))


if __name__ == "__main__":
    main()
