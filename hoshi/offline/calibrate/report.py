"""A calibration as tables and as a plot."""

from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hoshi.core.errors import Problem
from hoshi.offline.calibrate import ENOUGH_REPLIES, UNOBSERVABLE, Calibration
from hoshi.offline.calibrate.measure import BAND_NAMES, Bands
from hoshi.offline.calibrate.simulate import ASSUMED_MIX, RUNS
from hoshi.pacing import Kind

CLOSE_ENOUGH = 0.02
_BAR_WIDTH = 12
_COLOURS = ("#0072b2", "#56b4e9", "#e69f00")
_KIND_NAMES = {
    Kind.ACKNOWLEDGEMENT: "acknowledgements",
    Kind.LIGHT: "light sharing",
    Kind.NEEDS_ANSWER: "questions and requests",
    Kind.URGENT: "urgent",
}


def show(result: Calibration, console: Console) -> None:
    console.print(Text(f"How quickly {result.person} replies in {result.chat}", style="bold"))
    console.print(_drift_table(result))
    reach = "the latest month"
    if len(result.recent) > result.months[-1].replies:
        reach = f"the latest month has under {ENOUGH_REPLIES}"
    per_block = result.messages_per_block
    console.print(
        f"Fitted on {len(result.recent):,} replies, {result.recent[0].at:%Y-%m-%d} to "
        f"{result.recent[-1].at:%Y-%m-%d} ({reach}).\nMessages per block: {per_block['others']:.1f} from "
        f"the others, {per_block['person']:.1f} in reply."
    )
    console.print(_fit_table(result))
    for note in _notes(result):
        console.print(note, end="\n\n")


def _table(first: str, *numbers: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def _drift_table(result: Calibration) -> Table:
    table = _table("Month", "Replies", "Median", *BAND_NAMES, "Drift")
    for month in result.months:
        shares = (f"{share:.0%}" for share in month.bands)
        table.add_row(
            month.month, f"{month.replies:,}", _duration(month.median_s), *shares, _bar(month.bands)
        )
    return table


def _bar(bands: Bands) -> Text:
    quick, late = round(bands.under_1m * _BAR_WIDTH), round(bands.over_10m * _BAR_WIDTH)
    parts = ("█" * quick, "▒" * (_BAR_WIDTH - quick - late), "░" * late)
    return Text.assemble(*zip(parts, _COLOURS, strict=True))


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


def _fit_table(result: Calibration) -> Table:
    table = _table("Replies", "Measured", "Simulated, default", "Simulated, fitted")
    for name, *shares in zip(
        BAND_NAMES, result.measured, result.before.bands, result.after.bands, strict=True
    ):
        table.add_row(name, *(f"{share:.1%}" for share in shares))
    table.add_section()
    table.add_row(
        "Left unanswered", "unknown", f"{result.before.unanswered:.1%}", f"{result.after.unanswered:.1%}"
    )
    return table


def _notes(result: Calibration) -> list[str]:
    rhythm = result.rhythm
    mix = ", ".join(f"{share:.0%} {_KIND_NAMES[kind]}" for kind, share in ASSUMED_MIX.items())
    notes = [
        f"Fitted chances: a short delay {rhythm.delay:.0%}, revisiting light sharing later "
        f"{rhythm.revisit:.0%}, not answering an acknowledgement {rhythm.skip:.0%}.",
        f"Simulated in {RUNS} seeded runs of Hoshi's own pacing. No words were read, so the mix of messages "
        f"is assumed: {mix}.",
        UNOBSERVABLE,
    ]
    miss = max(abs(real - made) for real, made in zip(result.measured, result.after.bands, strict=True))
    if miss > CLOSE_ENOUGH:
        notes.append(
            f"The fit is off by up to {miss * 100:.0f} points, because Hoshi will not be as slow as this: "
            f"a question waits {_duration(rhythm.delay_max_s)} at most, and nothing urgent waits at all."
        )
    return notes


def plot(result: Calibration, file: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(11, 4.8), layout="constrained")
    figure.suptitle("Time to reply")  # No name: the plot's font lacks emoji and many scripts.
    drift, fitted = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1))
    monthly = {month.month: month.bands for month in result.months}
    compared = {"Measured": result.measured, "Default": result.before.bands, "Fitted": result.after.bands}
    for axes, bars in ((drift, monthly), (fitted, compared)):
        for band, (name, colour) in enumerate(zip(BAND_NAMES, _COLOURS, strict=True)):
            heights = [bands[band] for bands in bars.values()]
            floors = [sum(bands[:band]) for bands in bars.values()]
            drawn = axes.bar(range(len(bars)), heights, bottom=floors, color=colour, label=name)
            if len(bars) <= 18:
                labels = [f"{height:.0%}" if height >= 0.04 else "" for height in heights]
                axes.bar_label(drawn, labels, label_type="center", size=8, color="black" if band else "white")
        axes.spines[["top", "right"]].set_visible(False)
    ticks = range(len(monthly) - 1, -1, -(len(monthly) // 18 + 1))
    drift.set_xticks(ticks, [result.months[tick].month for tick in ticks], rotation=45, ha="right")
    drift.set(title="Month by month", ylabel="Share of replies", ylim=(0, 1))
    drift.yaxis.set_major_formatter(PercentFormatter(1))
    fitted.set_xticks(range(len(compared)), list(compared))
    fitted.set_title(f"The latest {len(result.recent):,} replies")
    figure.legend(*fitted.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    try:
        figure.savefig(file, format=file.suffix[1:].lower(), dpi=130)
    except OSError as error:
        raise Problem(f"Cannot write the plot to {file}: {error.strerror}.") from None
