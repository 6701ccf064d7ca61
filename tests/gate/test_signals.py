from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.core.chats import Message
from hoshi.core.decisions import Action, Answers, Outcome, Reason, Ruling
from hoshi.core.work import InHand
from hoshi.gate import decide
from hoshi.gate.signals import SPEAK_ABOVE, WEIGHTS, Room, weigh
from hoshi.gate.tuning import HIGHEST, LOWEST, RECENT, tune

NOW = datetime(2027, 3, 1, tzinfo=UTC)
MESSAGE = Message(name="Ana", text="…", at=NOW)
share = st.floats(0, 1)
rooms = st.builds(Room, **dict.fromkeys(Room.__slots__, share))
multipliers = st.dictionaries(st.sampled_from(sorted(WEIGHTS)), st.floats(LOWEST, HIGHEST))
seeded = settings(derandomize=True, max_examples=300, deadline=None)


def answers(for_hoshi=share):
    return st.builds(Answers, **dict.fromkeys(Answers.__slots__, share) | {"for_hoshi": for_hoshi})


def decided(given_answers, room=None, factors=None, job=None, *, unasked=True, at=NOW):
    weighing = weigh(given_answers, room or Room(), factors or {})
    ruling = Ruling(given_answers, "test", 1)
    return decide.by_judge(MESSAGE, at, ruling, weighing, job, may_volunteer=unasked, may_react=unasked)


@seeded
@given(answers(st.floats(0.5, 1)), rooms, multipliers, st.booleans())
def test_a_message_meant_for_hoshi_outweighs_any_pressure_to_be_quiet(given_answers, room, factors, unasked):
    decision = decided(given_answers, room, factors, unasked=unasked)
    assert decision.score > SPEAK_ABOVE and decision.reason is Reason.FOR_HOSHI


@seeded
@given(answers(), rooms, multipliers, st.sampled_from([None, InHand("dinner", asker=1)]))
def test_probabilities_add_up_and_only_a_busy_hoshi_is_steered(given_answers, room, factors, job):
    decision = decided(given_answers, room, factors, job)
    assert decision.p_ignore + decision.p_steer + decision.p_new_turn == pytest.approx(1)
    assert (decision.p_ignore >= 0.5) if decision.action is Action.IGNORE else (decision.p_ignore <= 0.5)
    assert job or (decision.action is not Action.STEER and decision.p_steer == 0)


@seeded
@given(answers(), rooms, multipliers)
def test_a_reaction_never_stands_in_for_an_answer(given_answers, room, factors):
    decision = decided(given_answers, room, factors)
    if decision.reason is Reason.GOOD_NEWS:
        assert max(given_answers.for_hoshi, given_answers.open_request) < 0.5 <= given_answers.good_news
        assert decision.score >= 0.35


@pytest.mark.parametrize(
    "pressure", ["bots_dominate", "fast_chat", "spoke_recently", "talked_a_lot", "no_person"]
)
def test_each_pressure_lowers_the_score_by_degrees(pressure):
    question = Answers(for_hoshi=0.05, open_request=0.9, can_help=0.9)
    scores = [weigh(question, Room(**{pressure: strength}), {}).score for strength in (0, 0.5, 1)]
    assert scores[0] > SPEAK_ABOVE and scores[0] > scores[1] > scores[2] > 0


def opening(random):
    return Answers(
        for_hoshi=random.uniform(0, 0.2),
        open_request=random.uniform(0.5, 1),
        can_help=random.uniform(0.5, 1),
        intrudes=random.uniform(0, 0.2),
    )


def readiness(factors):
    random = Random(99)
    return sum(decided(opening(random), factors=factors).action is Action.NEW_TURN for _ in range(500)) / 500


def live(respond, seed, nights=40):
    """Four open questions a day. `respond` gives the outcome of each, by whether Hoshi spoke."""
    random, factors, log = Random(seed), {}, []
    for night in range(nights):
        now = NOW + timedelta(days=night)
        for _ in range(4):
            decision = decided(opening(random), factors=factors, at=now)
            log.append(replace(decision, outcome=respond(decision.action is Action.NEW_TURN, random)))
        tuned = tune(factors, [decision for decision in log if now - decision.at < RECENT])
        assert all(
            0.95 - 1e-9 <= factor / factors.get(name, 1) <= 1.05 + 1e-9 for name, factor in tuned.items()
        )
        assert all(LOWEST <= factor <= HIGHEST for factor in tuned.values())
        assert not tuned.keys() & {"addressed", "not_addressed"}
        factors = tuned
    return factors


def test_a_chat_that_keeps_hushing_gets_a_quieter_hoshi():
    factors = live(lambda spoke, random: Outcome.HUSHED if spoke else None, seed=1)
    assert readiness(factors) < readiness({}) / 3


def test_a_chat_that_keeps_calling_gets_a_readier_one():
    factors = live(lambda spoke, random: None if spoke else Outcome.MISSED, seed=1)
    assert readiness(factors) > readiness({}) + 0.3


def test_noise_makes_neither_drift():
    def noise(spoke, random):
        return random.choice([Outcome.ENGAGED, Outcome.CORRECTED, Outcome.IGNORED]) if spoke else None

    assert all(abs(readiness(live(noise, seed)) - readiness({})) < 0.1 for seed in range(10))


def test_fewer_than_ten_outcomes_change_nothing():
    assert live(lambda spoke, random: Outcome.MISSED, seed=1, nights=2) == {}
