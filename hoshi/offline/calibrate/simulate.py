"""Plays real blocks of messages through the bot's own pacing, and fits its chances to the real replies."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hoshi.offline.calibrate.measure import Bands, Exchange
from hoshi.pacing import Kind, Outcome, Rhythm, plan

RUNS = 200
# No words are read, so the kind of each message is drawn from this guess.
ASSUMED_MIX = {Kind.ACKNOWLEDGEMENT: 0.25, Kind.LIGHT: 0.45, Kind.NEEDS_ANSWER: 0.25, Kind.URGENT: 0.05}
VERY_LATE_S = 6 * 3600

# These two bound the work in a busy group: a run samples the blocks, and plays only the end of a long one.
_MESSAGES_PER_RUN = 2000
_LONGEST_BLOCK = 20
# Runs in each step of the fit: rough steps to get near, then exact ones.
_FIT_STEPS = (20,) * 10 + (RUNS,) * 2


@dataclass(frozen=True)
class Simulation:
    bands: Bands  # of the replies, as in the log
    unanswered: float  # of the blocks


def simulate(recent: Sequence[Exchange], rhythm: Rhythm, runs: int = RUNS, seed: int = 0) -> Simulation:
    rng = random.Random(seed)
    blocks = [each.block[-_LONGEST_BLOCK:] for each in recent]
    per_run = min(len(blocks), _MESSAGES_PER_RUN * len(blocks) // sum(map(len, blocks)))
    outcomes = [_gap(block, rhythm, rng) for _ in range(runs) for block in rng.sample(blocks, per_run)]
    gaps = [gap for gap in outcomes if gap is not None]
    return Simulation(Bands.of(gaps), 1 - len(gaps) / len(outcomes))


def _gap(block: Sequence[datetime], rhythm: Rhythm, rng: random.Random) -> float | None:
    """Seconds until the block's last message is answered, if it ever is."""
    kinds = rng.choices(list(ASSUMED_MIX), list(ASSUMED_MIX.values()), k=len(block))
    due: datetime | None = None
    for now, kind in zip(block, kinds, strict=True):
        made = plan(kind, rhythm, now, due if due and due > now else None, rng)
        due = None if made.outcome is Outcome.SKIP else made.until
    return None if due is None else (due - block[-1]).total_seconds()


def fit(recent: Sequence[Exchange]) -> Rhythm:
    """Batches make the bands depend on how messages bunch, so the chances are found by simulating."""
    target = Bands.of([each.gap for each in recent])
    # Ignoring leaves no trace in a log. The share of very late replies stands in as its upper bound.
    very_late = sum(each.gap > VERY_LATE_S for each in recent) / len(recent)
    skip = min(Rhythm().skip, very_late / ASSUMED_MIX[Kind.ACKNOWLEDGEMENT])
    rhythm = Rhythm(delay=0.5, revisit=0.5, skip=round(skip, 3))
    for runs in _FIT_STEPS:
        # Not the report's seed, so that the report is a fresh test of the fit.
        got = simulate(recent, rhythm, runs, seed=1).bands
        # Lateness that is out of reach is better made up with a short wait than with none.
        out_of_reach = max(0, target.over_10m - got.over_10m) if rhythm.revisit == 1 else 0
        rhythm = replace(
            rhythm,
            delay=_scaled(rhythm.delay, target.one_to_10m + out_of_reach, got.one_to_10m),
            revisit=_scaled(rhythm.revisit, target.over_10m, got.over_10m),
        )
    return rhythm


def _scaled(chance: float, wanted: float, got: float) -> float:
    return round(min(1.0, chance * wanted / got if got else max(chance, wanted)), 3)
