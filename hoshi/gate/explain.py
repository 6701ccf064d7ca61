"""A decision in plain words."""

from hoshi.core.decisions import Decision
from hoshi.core.words import Words

_SIGNALS_NAMED = 3
_WORTH_NAMING = 0.5


def explain(decision: Decision, words: Words) -> list[str]:
    lines = [f"{words(f'why.did_{decision.action}')} {words(f'why.because_{decision.reason}')}"]
    strongest = sorted(decision.forces.items(), key=lambda pair: -abs(pair[1]))
    for side, sign in (("for", 1), ("against", -1)):
        signals = [words(f"why.{signal}") for signal, force in strongest if force * sign >= _WORTH_NAMING]
        if signals:
            lines.append(words(f"why.{side}", signals="; ".join(signals[:_SIGNALS_NAMED])))
    if decision.answers:
        sure = max(decision.p_ignore, decision.p_steer, decision.p_new_turn)
        lines.append(
            words("why.unsure" if decision.uncertain else "why.sure", share=sure, judge=decision.judge)
        )
    return lines
