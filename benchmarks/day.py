"""What a family's day costs. The bot lives it in seconds; its requests are billed at the day's own times."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from random import Random

from benchmarks.household import chatter
from benchmarks.rig import NAMES, rigged
from benchmarks.servers import ANSWER, Json, Model, Sent
from hoshi.core.money import Usage
from tests.standins.claude import call
from tests.standins.loop import VirtualTimeLoop

MESSAGES = 100
BURST_HOURS = (7.2, 7.9, 9.5, 11.7, 12.6, 15.1, 16.3, 17.6, 18.4, 19.8, 21.3, 22.1)
SECONDS_APART, SECONDS_A_STEP = 40, 3
STEP_TOKENS, PASS_TOKENS, VERDICT_TOKENS = 100, 10, 60
PASS = "Noted."
REQUESTS = (
    "@hoshi_bot will it rain on the school run?",
    "remind me in 2 hours to call the dentist",
    "how do you say 'permission slip' in Spanish?",
    "@hoshi_bot what is 18% of 64.50?",
    "@hoshi_bot remind Teo in 2 hours about the swim bag",
    "what can I cook with leeks and eggs?",
    "@hoshi_bot is the pharmacy open on Sundays?",
    "remind us in 2 hours to put the bins out",
    "how many cups is 300 g of flour?",
    "@hoshi_bot explain long division for a nine-year-old",
    "@hoshi_bot remind me in 2 hours to pay the piano teacher",
    "how long does cooked rice keep in the fridge?",
    "@hoshi_bot name three films for all four of us",
    "remind Inés in 2 hours to charge the tablet",
    "@hoshi_bot what time is it in Madrid?",
)
ASSUMPTIONS = f"""The day: {MESSAGES} messages in {len(BURST_HOURS)} bursts from 07:00 to 22:30, about
{SECONDS_APART} s apart, in a chat that starts empty. {len(REQUESTS)} are requests, and a third of those
take a tool step. Both sides use the same model, at list prices, with four bytes to a token and the
five-minute cache applied to each side's own breakpoints. A step writes {STEP_TOKENS} tokens, a verdict
{VERDICT_TOKENS}, and a peer's reply to chatter only {PASS_TOKENS}. The judge is always right, and Hoshi never
volunteers. Web searches are not counted, nor what nanobot does on timers: heartbeats, and compacting an idle
chat, which adds calls and shortens its history."""


@dataclass(frozen=True, slots=True)
class Bill:
    main_usd: float
    judge_usd: float
    main_calls: int
    last_request: int  # bytes

    @property
    def usd(self) -> float:
        return self.main_usd + self.judge_usd


@dataclass(frozen=True, slots=True)
class _Call:
    at: float
    sent: Sent
    output: int


def _day() -> list[tuple[float, str]]:
    random = Random(0)
    texts = [*REQUESTS, *random.choices(chatter(), k=MESSAGES - len(REQUESTS))]
    random.shuffle(texts)
    clocks, day = [hour * 3600 for hour in BURST_HOURS], []
    for text in texts:
        burst = random.randrange(len(clocks))
        clocks[burst] += 2 * SECONDS_A_STEP + random.expovariate(1 / SECONDS_APART)
        day.append((clocks[burst], text))
    return sorted(day)


def _verdict(state: Json) -> Json:
    return {"for_hoshi": 0.95} if state["message"]["text"] in REQUESTS else {}


async def live(command: Sequence[str], judge: str | None) -> Bill:
    """`judge` is Hoshi's. Without one, this is nanobot, which answers every message."""
    calls: list[_Call] = []
    async with rigged(command, flood_limits=False) as rig:
        rig.env["HOSHI_JUDGE"] = judge or ""
        rig.jev.respond = lambda asked: _verdict(asked.state)
        rig.model.judge = lambda body: _verdict(json.loads(body["messages"][0]["content"]))
        await rig.start()
        (group,) = rig.groups
        for number, (at, text) in enumerate(_day(), 1):
            earlier, speaker = len(rig.model.sent), number % len(NAMES)
            if text not in REQUESTS and judge:
                group.say(rig.people[speaker], text)
                await rig.until(lambda n=number: rig.rows("SELECT count(*) FROM decisions") == [(n,)])
            else:
                if text in REQUESTS and "remind" in text:
                    ours = call("set_reminder", text=text[-20:], when="in 2 hours")
                    theirs = call("cron", action="add", message=text[-20:], every_seconds=7200)
                    rig.model.script(ours if judge else theirs)
                rig.model.script(ANSWER if text in REQUESTS else PASS)
                await rig.ask(group, text, speaker)
                await rig.until(lambda: not rig.model.queue and group.last.text.startswith((ANSWER, PASS)))
            for step, sent in enumerate(rig.model.sent[earlier:]):
                output = STEP_TOKENS if text in REQUESTS else PASS_TOKENS
                calls.append(_Call(at + step * SECONDS_A_STEP, sent, output))
        jev_tokens = sum(len(json.dumps(asdict(asked))) // 4 for asked in rig.jev.requests)
    main = [made for made in calls if made.sent.body.get("tools")]
    verdicts = [
        _Call(made.at, made.sent, VERDICT_TOKENS) for made in calls if not made.sent.body.get("tools")
    ]
    return Bill(
        await asyncio.to_thread(_price, main),
        await asyncio.to_thread(_price, verdicts) + Usage("jev", jev_tokens).usd,
        len(main),
        main[-1].sent.size,
    )


def _price(calls: Sequence[_Call]) -> float:
    async def replay() -> float:
        cache, usd = Model(), 0.0
        for made in calls:
            await asyncio.sleep(made.at - asyncio.get_running_loop().time())
            used = cache.input_usage(made.sent.body)
            cached = used["cache_read_input_tokens"], used["cache_creation_input_tokens"]
            usd += Usage(made.sent.body["model"], used["input_tokens"], made.output, *cached).usd
        return usd

    with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
        return runner.run(replay())
