"""A replay as one self-contained web page. The chat travels as data, and is shown a screenful at a time."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hoshi.core.decisions import Action, Decision
from hoshi.core.words import Words
from hoshi.gate.explain import explain
from hoshi.offline.export import ExportedMessage
from hoshi.offline.replay import cost
from hoshi.offline.replay.tally import LABELS, Tally

_ACTIONS = list(Action)
_ROWS_AT_ONCE = 2000
# unit: (the longest chat that it suits, a step that lands in each period, its label)
_UNITS = {
    "hour": (timedelta(days=2), timedelta(hours=1), "%d %b, %H:00"),
    "day": (timedelta(days=70), timedelta(days=1), "%d %b %Y"),
    "week": (timedelta(weeks=60), timedelta(days=1), "%d %b %Y"),
    "month": (timedelta(days=6 * 365), timedelta(days=1), "%b %Y"),
    "year": (timedelta.max, timedelta(days=28), "%Y"),
}
_EPOCH = date(1970, 1, 1).toordinal()


@dataclass
class Bar:
    label: str
    first: int | None = None  # the row that a click leads to
    counts: Counter[Action] = field(default_factory=Counter)


class Page:
    def __init__(self) -> None:
        self._rows: list[tuple[ExportedMessage, Action | None, bool, int]] = []
        self._whys: dict[str, int] = {"": 0}  # most explanations recur, so each is kept once
        self._words = Words()

    def add(self, message: ExportedMessage, decision: Decision | None) -> None:
        if decision is None:
            self._rows.append((message, None, False, 0))
        else:
            why = self._whys.setdefault("\n".join(explain(decision, self._words)), len(self._whys))
            self._rows.append((message, decision.action, decision.uncertain, why))

    def write(self, tally: Tally, out: TextIO) -> None:
        templates = Environment(
            loader=PackageLoader(__package__, "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {"dollars": cost.dollars, "thousands": "{:,}".format}
        unit, bars = self._bars()
        names = list(dict.fromkeys(message.sender for message, *_ in self._rows))
        labels = [LABELS[action] for action in Action]
        out.writelines(
            templates.get_template("page.html").generate(
                tally=tally,
                labels=LABELS,
                judges=cost.JUDGE_NAMES,
                unit=unit,
                bars=bars,
                tallest=max((bar.counts.total() for bar in bars), default=0),
                tables=_embedded(
                    {"names": names, "whys": list(self._whys), "actions": _ACTIONS, "labels": labels}
                ),
                batches=self._batches({name: index for index, name in enumerate(names)}),
            )
        )

    def _batches(self, names: dict[str, int]) -> Iterator[Markup]:
        """In the order that `page.js` unpacks them."""
        seen: dict[int | None, int] = {}
        batch = []
        for index, (message, action, uncertain, why) in enumerate(self._rows):
            at = message.at
            minute = (at.toordinal() - _EPOCH) * 1440 + at.hour * 60 + at.minute
            did = -1 if action is None else _ACTIONS.index(action)
            who, quoted = names[message.sender], seen.get(message.reply_to, -1)
            batch.append((minute, who, message.text, did, int(uncertain), why, quoted, message.media or ""))
            seen[message.id] = index
            if len(batch) == _ROWS_AT_ONCE or index == len(self._rows) - 1:
                yield _embedded(batch)
                batch = []

    def _bars(self) -> tuple[str, list[Bar]]:
        times = [message.at.replace(tzinfo=None) for message, *_ in self._rows]
        if not times:
            return "day", []
        moment, last = min(times), max(times)
        unit = next(unit for unit, (longest, _, _) in _UNITS.items() if last - moment <= longest)
        _, step, label = _UNITS[unit]
        starts = {_start_of(unit, moment + step * n) for n in range((last - moment) // step + 1)}
        bars = {
            start: Bar(start.strftime(label).lstrip("0"))
            for start in sorted({*starts, _start_of(unit, last)})
        }
        for index, (time, (_, action, _, _)) in enumerate(zip(times, self._rows, strict=True)):
            bar = bars[_start_of(unit, time)]
            bar.first = index if bar.first is None else bar.first
            if action:
                bar.counts[action] += 1
        return unit, list(bars.values())


def _start_of(unit: str, moment: datetime) -> datetime:
    start = moment.replace(hour=moment.hour if unit == "hour" else 0, minute=0, second=0, microsecond=0)
    if unit == "week":
        return start - timedelta(days=start.weekday())
    if unit == "month":
        return start.replace(day=1)
    return start.replace(month=1, day=1) if unit == "year" else start


def _embedded(value: object) -> Markup:
    """JSON for a script element. With no "<" in it, no text can end the element."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))
