"""Fits Hoshi's rhythm to one person's, from times and senders alone."""

from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from hoshi.core.errors import Problem
from hoshi.offline.calibrate.measure import Bands, Exchange, Month, by_month, exchanges, find_person
from hoshi.offline.calibrate.simulate import ASSUMED_MIX, RUNS, Simulation, fit, simulate
from hoshi.offline.export import Export
from hoshi.pacing import Rhythm

ENOUGH_REPLIES = 100
UNOBSERVABLE = '"Never replied" cannot be observed: a reply that was not sent leaves nothing in the log.'


@dataclass(frozen=True)
class Calibration:
    person: str
    chat: str
    months: list[Month]
    recent: list[Exchange]
    rhythm: Rhythm
    before: Simulation
    after: Simulation

    @property
    def measured(self) -> Bands:
        return Bands.of([each.gap for each in self.recent])

    @property
    def messages_per_block(self) -> dict[str, float]:
        return {
            "others": fmean(len(each.block) for each in self.recent),
            "person": fmean(each.reply_messages for each in self.recent),
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "person": self.person,
            "chat": self.chat,
            "measured": self.measured.as_json(),
            "simulated": self.after.bands.as_json(),
            "simulated_before": self.before.bands.as_json(),
            "unanswered": {
                "measured": None,
                "before": self.before.unanswered,
                "after": self.after.unanswered,
            },
            "fitted_on": {
                "from": self.recent[0].at.isoformat(),
                "to": self.recent[-1].at.isoformat(),
                "replies": len(self.recent),
            },
            "messages_per_block": self.messages_per_block,
            "months": [asdict(month) | {"bands": month.bands.as_json()} for month in self.months],
            "rhythm": asdict(self.rhythm),
            "runs": RUNS,
            "assumed_mix": ASSUMED_MIX,
            "note": UNOBSERVABLE,
        }


def calibrate(export: Export, name: str) -> Calibration:
    person = find_person(export, name)
    history = exchanges(export.messages, person)
    if len(history) < ENOUGH_REPLIES:
        raise Problem(
            f"Too little data: a fit needs {ENOUGH_REPLIES} replies, and {person.name!r} has "
            f"{len(history)} in {export.title!r}. Export a longer stretch, or choose another person or chat."
        )
    months = by_month(history)
    # Habits drift, and a busy past would drown out the present.
    recent = history[-max(months[-1].replies, ENOUGH_REPLIES) :]
    rhythm = fit(recent)
    return Calibration(
        person.name,
        export.title,
        months,
        recent,
        rhythm,
        simulate(recent, Rhythm()),
        simulate(recent, rhythm),
    )
