"""A replay's counts, and what its reader must know to trust them."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from hoshi.config import Settings
from hoshi.core.decisions import Action, Decision, Reason
from hoshi.offline.export import Export, ExportedMessage
from hoshi.offline.rehearsal import BUSY_FOR
from hoshi.offline.replay import cost

LABELS = {Action.IGNORE: "Stayed quiet", Action.STEER: "Steered a job", Action.NEW_TURN: "Took it up"}
_ROUGH_UNDER_DAYS = 7


@dataclass
class Tally:
    export: Export
    settings: Settings
    actions: Counter[Action] = field(default_factory=Counter)
    reasons: Counter[Reason] = field(default_factory=Counter)
    uncertain: int = 0
    judged: int = 0
    commands: int = 0
    spent_usd: float = 0.0
    first: datetime | None = None
    last: datetime | None = None

    def add(self, message: ExportedMessage, decision: Decision, *, command: bool) -> None:
        self.actions[decision.action] += 1
        self.reasons[decision.reason] += 1
        self.uncertain += decision.uncertain
        self.judged += decision.judge is not None
        self.commands += command
        self.first, self.last = self.first or message.at, message.at

    @property
    def total(self) -> int:
        return self.actions.total()

    @property
    def spoken(self) -> int:
        return self.total - self.actions[Action.IGNORE]

    @property
    def days(self) -> float:
        return max((self.last - self.first) / timedelta(days=1), 1) if self.first and self.last else 1

    @property
    def period(self) -> str:
        ends = (f"{day.day} {day:%b %Y}" for day in (self.first, self.last) if day)
        return " to ".join(dict.fromkeys(ends))

    def share(self, count: int) -> str:
        return f"{count / max(self.total, 1):.1%}"

    @property
    def monthly(self) -> cost.Monthly:
        new_turns, steers = self.actions[Action.NEW_TURN], self.actions[Action.STEER]
        return cost.monthly(
            self.settings, days=self.days, judged=self.judged, new_turns=new_turns, steers=steers
        )

    @property
    def notes(self) -> list[str]:
        counted = {
            "The judge failed, and so the message was let in": self.reasons[Reason.FAILED_OPEN],
            "Messages without text, seen but not counted": len(self.export.messages) - self.total,
            "Commands, judged as plain words and not run": self.commands,
            "Requests to hush, counted but not kept up": self.reasons[Reason.HUSH],
            "Ignored for passing a sender's limit a minute": self.reasons[Reason.RATE_LIMIT],
        }
        notes = [f"{what}: {count:,}." for what, count in counted.items() if count]
        if self.total and self.days < _ROUGH_UNDER_DAYS:
            notes.append("The chat covers under a week, so the monthly cost is rough.")
        return [
            *notes,
            f"No answers were written. {self.settings.name} counts as busy for {BUSY_FOR.seconds} seconds"
            " after each request. Live, it can still choose silence after taking a message up.",
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "chat": self.export.title,
            "other_chats": self.export.others,
            "judge": self.settings.judge,
            "messages": self.total,
            "decisions": {action: self.actions[action] for action in Action},
            "reasons": dict(self.reasons.most_common()),
            "uncertain": self.uncertain,
            "failed_open": self.reasons[Reason.FAILED_OPEN],
            "spent_usd": round(self.spent_usd, 6),
            "monthly_usd": {judge: round(self.monthly.total(judge), 4) for judge in cost.JUDGMENTS},
            "notes": self.notes,
        }

    def as_text(self) -> str:
        judge, monthly = self.settings.judge, self.monthly
        if not self.total:
            return f"{self.export.title} has no messages with text, so there was nothing to decide."
        counts = {LABELS[action]: self.actions[action] for action in Action} | {"Uncertain": self.uncertain}
        costs = (f"{cost.dollars(monthly.total(key))} with {name}" for key, name in cost.JUDGE_NAMES.items())
        spent = f"This replay cost {cost.dollars(self.spent_usd)}."
        return "\n".join(
            [
                f"{self.export.title}: {self.total:,} message{'s' * (self.total > 1)}, {self.period}",
                f"Judged by {cost.JUDGE_NAMES[judge]}. "
                + ("Nothing left this computer." if judge == "local" else spent),
                "",
                *(f"  {label:<14}{count:>9,}{self.share(count):>8}" for label, count in counts.items()),
                "",
                f"Estimated cost a month: {', '.join(costs)}.",
                *self.notes,
            ]
        )
