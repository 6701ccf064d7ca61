"""What a model call used, and what that costs at list prices."""

from dataclasses import dataclass
from typing import NamedTuple


class Price(NamedTuple):
    """US dollars per million tokens."""

    input: float
    output: float
    cache_read: float


PRICES = {
    "claude-haiku-5-5": Price(0.10, 0.50, 0.01),
    "claude-haiku-4-5": Price(1, 5, 0.10),
    "claude-sonnet-5-6": Price(2, 10, 0.10),
    "claude-opus-5-6": Price(4, 20, 0.20),
    "jev": Price(0.042, 0, 0),
}
# An unknown model is counted dearer than any known one, so that the daily cap errs early.
UNKNOWN_PRICE = Price(5, 25, 0.50)
CACHE_WRITE_FACTOR = 1.25
SEARCH_USD = 0.01
LONG_PROMPT_TOKENS = 100_000
LONG_PROMPT_FACTORS = {"claude-haiku-5-5": 5}


@dataclass(frozen=True, slots=True)
class Usage:
    model: str
    input: int = 0  # not counting cached tokens
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    searches: int = 0

    @property
    def usd(self) -> float:
        family = next((name for name in PRICES if name in self.model), "")
        price = PRICES.get(family, UNKNOWN_PRICE)
        per_million = (
            (self.input + self.cache_write * CACHE_WRITE_FACTOR) * price.input
            + self.output * price.output
            + self.cache_read * price.cache_read
        )
        if self.input + self.cache_read + self.cache_write > LONG_PROMPT_TOKENS:
            per_million *= LONG_PROMPT_FACTORS.get(family, 1)
        return per_million / 1e6 + self.searches * SEARCH_USD
