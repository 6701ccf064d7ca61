"""Many groups talking at once, at a fixed rate that does not wait for the bot."""

import asyncio
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from benchmarks.household import chatter
from benchmarks.rig import QUESTION, WATCHED_HOSHI, rigged

GROUPS, SECONDS, JUDGE_SECONDS = 200, 10, 0.2
DIRECT_A_SECOND = 15  # half of the 30 sends a second that Telegram allows a bot
PROMPT_SECONDS = 0.5
_PATIENCE = 20


@dataclass(frozen=True, slots=True)
class Load:
    lost: int
    failed_open: int
    answers: list[float]  # seconds, in rising order
    behind: float  # seconds from the last message to the last decision
    stall: float
    cpu_share: float  # of one core

    @property
    def kept_up(self) -> bool:
        prompt = self.answers[-1] <= PROMPT_SECONDS and self.behind <= JUDGE_SECONDS + PROMPT_SECONDS
        return prompt and not (self.lost or self.failed_open)

    def __str__(self) -> str:
        median, worst = self.answers[len(self.answers) // 2], self.answers[-1]
        return (
            f"{self.lost} lost, {self.failed_open} failed open; direct answers {median * 1000:.0f} ms "
            f"(median), {worst * 1000:.0f} ms (worst); last decision after {self.behind:.2f} s; "
            f"longest stall {self.stall * 1000:.0f} ms; {self.cpu_share:.0%} of a core"
        )


async def bear(rate: int) -> Load:
    """`rate` messages a second, of which `DIRECT_A_SECOND` are mentions. The rest go to the judge."""
    random, count = Random(0), rate * SECONDS
    # Evenly spaced, since a cluster would wait for the flood limits and not for the bot.
    direct = {number * rate // DIRECT_A_SECOND for number in range(DIRECT_A_SECOND * SECONDS)}
    async with rigged(WATCHED_HOSHI, groups=GROUPS) as rig:
        rig.jev.latency = JUDGE_SECONDS
        await rig.start()
        unasked, asked = list(rig.groups), []
        await rig.ask(unasked.pop())
        began, cpu = time.perf_counter(), rig.cpu_seconds()
        for index in range(count):
            await asyncio.sleep(began + index / rate - time.perf_counter())
            if index in direct:  # one to a group, so that a post can only be the answer to it
                asked.append(unasked.pop().say(random.choice(rig.people), QUESTION))
            else:
                random.choice(rig.groups).say(random.choice(rig.people), random.choice(chatter()))
        ended = time.perf_counter()

        def undecided() -> int:
            return count + 1 - int(rig.rows("SELECT count(*) FROM decisions")[0][0])

        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await rig.until(lambda: not undecided() and all(question.chat.posts for question in asked))
        answers = sorted(q.chat.posts[0].real_time - q.real_time if q.chat.posts else math.inf for q in asked)
        return Load(
            lost=undecided() + answers.count(math.inf),
            failed_open=rig.rows("SELECT count(*) FROM decisions WHERE reason = 'failed_open'")[0][0],
            answers=answers,
            behind=time.perf_counter() - ended,
            stall=rig.longest_stall(since=began)[0],
            cpu_share=(rig.cpu_seconds() - cpu) / SECONDS,
        )
