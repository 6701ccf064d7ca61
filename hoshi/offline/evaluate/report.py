"""An eval's figures, beside two simple rules for comparison."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from hoshi.channels.terminal import printable
from hoshi.core.decisions import Action, Decision, Reason
from hoshi.gate.text import fold
from hoshi.offline.evaluate import Run
from hoshi.offline.evaluate.cases import Case

_Z = NormalDist().inv_cdf(0.975)
_Decided = Sequence[tuple[Case, Decision]]


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    of: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        centre = self.count + _Z**2 / 2
        spread = _Z * sqrt(self.count * (self.of - self.count) / self.of + _Z**2 / 4)
        whole = self.of + _Z**2
        return max(0.0, (centre - spread) / whole), min(1.0, (centre + spread) / whole)

    def as_json(self) -> dict[str, Any]:
        share, interval = (self.count / self.of, self.interval) if self.of else (None, None)
        return {"count": self.count, "of": self.of, "share": share, "interval": interval}

    def __str__(self) -> str:
        if not self.of:
            return "-"
        low, high = self.interval
        return f"{self.count / self.of:.1%} ({100 * low:.1f}–{100 * high:.1f}) {self.count}/{self.of}"


def _rate(hits: Iterable[bool]) -> Rate:
    found = list(hits)
    return Rate(sum(found), len(found))


def _errors(spoke: Sequence[tuple[Case, bool]]) -> dict[str, Rate]:
    return {
        "missed": _rate(not did for case, did in spoke if case.want in (Action.STEER, Action.NEW_TURN)),
        "interruptions": _rate(did for case, did in spoke if case.want is Action.IGNORE),
    }


def figures(decided: _Decided) -> dict[str, Rate]:
    # Steer against new turn is a choice only while busy, and only for a request that was let in.
    chosen = [(c, d) for c, d in decided if c.busy and c.want and Action.IGNORE not in (c.want, d.action)]
    return {
        **_errors([(case, decision.action is not Action.IGNORE) for case, decision in decided]),
        "steer_as_new_turn": _rate(d.action is not c.want for c, d in chosen if c.want is Action.STEER),
        "new_turn_as_steer": _rate(d.action is not c.want for c, d in chosen if c.want is Action.NEW_TURN),
        "uncertain": _rate(decision.uncertain for _, decision in decided),
        "failed_open": _rate(decision.reason is Reason.FAILED_OPEN for _, decision in decided),
    }


def baselines(run: Run) -> dict[str, dict[str, Rate]]:
    """Both also answer a reply to the bot, as any bot can."""
    name = fold(run.name)

    def speaks(case: Case, pattern: str) -> bool:
        last = case.chat[-1]
        replies = last.reply_to is not None and fold(case.chat[last.reply_to].sender) == name
        return replies or bool(re.search(pattern, fold(last.text)))

    patterns = {"mention_only": rf"(?<!\w)@{re.escape(name)}", "name_matching": re.escape(name)}
    return {
        rule: _errors([(case, speaks(case, pattern)) for case, _ in run.decided])
        for rule, pattern in patterns.items()
    }


def _grouped(run: Run, field: str) -> dict[str, dict[str, Rate]]:
    groups = defaultdict(list)
    for case, decision in run.decided:
        if label := getattr(case, field):
            groups[label].append((case, decision))
    return {label: figures(groups[label]) for label in sorted(groups)}


def _latency(run: Run) -> dict[str, float] | None:
    times = sorted(decision.milliseconds for _, decision in run.decided if decision.milliseconds is not None)
    ranks = {"median": 0.5, "p95": 0.95}
    return {name: times[ceil(rank * len(times)) - 1] for name, rank in ranks.items()} if times else None


def as_json(run: Run) -> dict[str, Any]:
    def plain(rates: dict[str, Rate]) -> dict[str, Any]:
        return {name: rate.as_json() for name, rate in rates.items()}

    def plain_groups(groups: dict[str, dict[str, Rate]]) -> dict[str, Any]:
        return {label: plain(rates) for label, rates in groups.items()}

    return {
        "judge": run.judge,
        **plain(figures(run.decided)),
        "latency_ms": _latency(run),
        "cost_usd": run.usd,
        "baselines": plain_groups(baselines(run)),
        "by_kind": plain_groups(_grouped(run, "kind")),
        "by_language": plain_groups(_grouped(run, "language")),
        "cases": [
            {
                "id": case.id,
                "decision": decision.action,
                "want": case.want,
                "reason": decision.reason,
                "uncertain": decision.uncertain,
                "p": {action: round(getattr(decision, f"p_{action}"), 4) for action in Action},
            }
            for case, decision in run.decided
        ],
    }


def show(run: Run) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    overall, labelled = figures(run.decided), sum(case.want is not None for case, _ in run.decided)
    console.print(f"Cases: {len(run.decided):,}, of which {labelled:,} are labelled. Judge: {run.judge}.")
    console.print("Each figure is a share, its 95% interval and its count.")
    if labelled:
        tables = {"Gate": {run.name: overall, **baselines(run)}}
        for title, rows in (tables | {by.title(): _grouped(run, by) for by in ("kind", "language")}).items():
            table = Table(title, "Missed requests", "Interruptions", box=box.SIMPLE_HEAD, pad_edge=False)
            for label, rates in rows.items():
                table.add_row(printable(label), str(rates["missed"]), str(rates["interruptions"]))
            if rows:
                console.print(table)
    lines = {
        "Decisions": ", ".join(f"{sum(d.action is a for _, d in run.decided):,} {a}" for a in Action),
        "Steer taken as new turn": overall["steer_as_new_turn"],
        "New turn taken as steer": overall["new_turn_as_steer"],
        "Uncertain": overall["uncertain"],
        "Failed open": overall["failed_open"],
        "Judge's time": "{median:.2f} ms median, {p95:.2f} ms at the 95th percentile".format(**times)
        if (times := _latency(run))
        else "-",
        "Cost": f"${run.usd:.4f}",
    }
    for label, value in lines.items():
        console.print(f"{label:<25}{value}")
    if overall["failed_open"].count:
        console.print(
            "Where the judge failed, the message was let in. That lowers misses and adds interruptions."
        )
