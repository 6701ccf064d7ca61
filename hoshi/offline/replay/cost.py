"""What a chat would cost, at list prices and assumed sizes."""

from dataclasses import dataclass, replace

from hoshi.config import Settings
from hoshi.core.money import Usage

DAYS_A_MONTH = 30.4
JUDGMENTS = {
    "local": None,
    "jev": Usage("jev", input=1100),
    "claude": Usage("claude-haiku-5-5", input=1300, output=70),
}
JUDGE_NAMES = {"local": "the embedded judge", "jev": "Jev", "claude": "Claude"}
# Two model calls: the first writes the prompt cache, and the second reads it.
_ANSWER = Usage("", input=1000, cache_write=6000, cache_read=6000, output=400)
_STEER = Usage("", input=500, cache_read=7000, output=200)


def judgment_usd(judge: str, model: str | None = None) -> float:
    usage = JUDGMENTS[judge]
    return replace(usage, model=model or usage.model).usd if usage else 0.0


def dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


@dataclass(frozen=True, slots=True)
class Monthly:
    answers_usd: float
    judging_usd: dict[str, float]  # by judge
    assumptions: tuple[str, ...]

    def total(self, judge: str) -> float:
        return self.answers_usd + self.judging_usd[judge]


def monthly(settings: Settings, *, days: float, judged: int, new_turns: int, steers: int) -> Monthly:
    scale = DAYS_A_MONTH / days
    answer, steer = (replace(usage, model=settings.model) for usage in (_ANSWER, _STEER))
    hosted = (
        f"A judgment by {JUDGE_NAMES[judge]} is {usage.input:,} tokens in: ${usage.usd:.5f}."
        for judge, usage in JUDGMENTS.items()
        if usage
    )
    return Monthly(
        scale * (new_turns * answer.usd + steers * steer.usd),
        {judge: scale * judged * judgment_usd(judge) for judge in JUDGMENTS},
        (
            f"The chat goes on as it did: {scale * judged:,.0f} judgments, {scale * new_turns:,.0f} new turns"
            f" and {scale * steers:,.0f} steers a month, whichever judge rules.",
            f"A new turn is two calls to {settings.model}: {_tokens(answer)}.",
            f"A steer is one more call: {_tokens(steer)}.",
            *hosted,
            "Sizes are assumed and prices are list prices. Web searches, photos and files cost extra.",
        ),
    )


def _tokens(usage: Usage) -> str:
    fresh = usage.input + usage.cache_write
    return f"{fresh:,} tokens in, {usage.cache_read:,} cached and {usage.output:,} out, for ${usage.usd:.3f}"
