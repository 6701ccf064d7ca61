"""Nudging a chat's signal multipliers by what followed its decisions."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from math import sqrt

from hoshi.core.decisions import Decision, Outcome
from hoshi.gate.signals import FIXED, WEIGHTS

RECENT = timedelta(days=14)
FEWEST_OUTCOMES = 10
STEP = 0.05
LOWEST, HIGHEST = 0.1, 2.0
# How many standard deviations the votes must lean before they count as more than chance.
EVIDENCE = 3

# No response says little: a good answer often needs none.
_VOTES = {
    Outcome.ENGAGED: 1.0,
    Outcome.MISSED: 1.0,
    Outcome.IGNORED: -0.25,
    Outcome.CORRECTED: -1.0,
    Outcome.HUSHED: -1.0,
}


def tune(multipliers: Mapping[str, float], decisions: Sequence[Decision]) -> dict[str, float]:
    """One night's step, on the recent decisions that have outcomes. Those made by rule have no say."""
    tuned = dict(multipliers)
    votes = [(_VOTES[d.outcome], d.forces) for d in decisions if d.outcome and d.forces]
    if len(votes) < FEWEST_OUTCOMES:
        return tuned
    lean = sum(vote for vote, _ in votes)
    if abs(lean) < EVIDENCE * sqrt(len(votes)):
        return tuned
    for signal in WEIGHTS.keys() - FIXED:
        # A signal moves by as much as it was present when the family made its wish known.
        presence = sum(vote for vote, forces in votes if signal in forces) / lean
        if presence > 0:
            step = STEP * min(1.0, presence) * (1 if lean * WEIGHTS[signal] > 0 else -1)
            tuned[signal] = min(HIGHEST, max(LOWEST, tuned.get(signal, 1.0) * (1 + step)))
    return tuned
