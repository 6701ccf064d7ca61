"""From a rule or a judge's ruling to a three-way decision."""

from dataclasses import replace
from datetime import datetime

from hoshi.core.chats import Message
from hoshi.core.decisions import Action, Answers, Decision, Reason, Ruling
from hoshi.core.work import InHand
from hoshi.gate.signals import REACT_FROM, SPEAK_ABOVE, Weighing

YES = 0.5
PLAINLY = 0.8
_FAINTEST_FORCE = 0.05  # weaker ones explain nothing, and are not logged


def by_rule(message: Message, now: datetime, action: Action, reason: Reason, busy: str | None) -> Decision:
    return Decision(
        id=message.id,
        chat=message.chat,
        at=now,
        action=action,
        reason=reason,
        p_ignore=float(action is Action.IGNORE),
        p_steer=float(action is Action.STEER),
        p_new_turn=float(action is Action.NEW_TURN),
        busy=busy,
    )


def failed_open(message: Message, now: datetime, ruling: Ruling, job: InHand | None) -> Decision:
    action = Action.STEER if job and job.concerns(message) else Action.NEW_TURN
    decision = by_rule(message, now, action, Reason.FAILED_OPEN, job.title if job else None)
    return replace(decision, judge=ruling.judge, milliseconds=ruling.milliseconds)


def by_judge(
    message: Message,
    now: datetime,
    ruling: Ruling,
    weighing: Weighing,
    job: InHand | None,
    *,
    may_volunteer: bool,
    may_react: bool,
) -> Decision:
    answers = ruling.answers
    assert answers is not None
    speak, steer = answers.for_hoshi, 0.0
    if job:  # the code's own guess stands in if the job began after the judge was asked
        steer = float(job.concerns(message)) if answers.same_plan is None else answers.same_plan
    if answers.for_hoshi >= YES:
        action = Action.STEER if steer >= YES else Action.NEW_TURN
        reason = Reason.SAME_PLAN if steer >= YES else Reason.FOR_HOSHI
    elif answers.can_help >= YES and may_volunteer:
        speak, steer = _chance_of_speaking(weighing.score), 0.0
        volunteers = weighing.score > SPEAK_ABOVE
        action = Action.NEW_TURN if volunteers else Action.IGNORE
        reason = Reason.OPEN_QUESTION if volunteers else _why_silent(answers)
    else:
        cheers = may_react and weighing.score >= REACT_FROM and _plain_good_news(answers)
        action, reason = Action.IGNORE, Reason.GOOD_NEWS if cheers else _why_silent(answers)
    return Decision(
        id=message.id,
        chat=message.chat,
        at=now,
        action=action,
        reason=reason,
        p_ignore=1 - speak,
        p_steer=speak * steer,
        p_new_turn=speak * (1 - steer),
        busy=job.title if job else None,
        judge=ruling.judge,
        milliseconds=ruling.milliseconds,
        answers=answers,
        score=weighing.score,
        forces={
            name: round(force, 2) for name, force in weighing.forces.items() if abs(force) > _FAINTEST_FORCE
        },
    )


def _chance_of_speaking(score: float) -> float:
    """The score, stretched so that the line for speaking lies at one half."""
    if score <= SPEAK_ABOVE:
        return 0.5 * score / SPEAK_ABOVE
    return 0.5 + 0.5 * (score - SPEAK_ABOVE) / (1 - SPEAK_ABOVE)


def _plain_good_news(answers: Answers) -> bool:
    # A reaction must never stand in for an answer.
    return answers.good_news >= PLAINLY and max(answers.open_request, answers.intrudes) < YES


def _why_silent(answers: Answers) -> Reason:
    if answers.intrudes >= YES:
        return Reason.INTRUDES
    if answers.answered >= YES:
        return Reason.ANSWERED
    return Reason.HELD_BACK if min(answers.open_request, answers.can_help) >= YES else Reason.CHATTER
