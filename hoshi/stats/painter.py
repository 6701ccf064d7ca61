"""A script that reads the chart's words and numbers as JSON, and writes the picture. It needs no Hoshi."""

import json
import sys
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

PAPER, INK, FAINT, RULE = "#FFFCF5", "#23263B", "#6B6E80", "#D9D6CC"
# They differ in lightness too, so they can be told apart without colour.
COLOURS = {"ignore": "#C9D0E0", "new_turn": "#3F51B5", "steer": "#F5A31A"}
LEFT, WIDTH = 0.07, 0.86
SHORTEST_SCALE = 4  # or a single message would be a tower


def paint(picture: dict[str, Any]) -> Figure:
    # Five inches is about a phone's width, so a point here is about a point there.
    figure = Figure(figsize=(5, 5), dpi=240, facecolor=PAPER)
    figure.text(LEFT, 0.895, picture["title"], size=23, weight="bold", color=INK)
    figure.text(LEFT, 0.835, picture["period"], size=13, color=FAINT)
    _bars(figure.add_axes((LEFT, 0.32, WIDTH, 0.42)), picture)
    for column, series in enumerate(picture["series"]):
        _key(figure, LEFT + column * 0.297, series)
    return figure


def _bars(axes: Axes, picture: dict[str, Any]) -> None:
    days = range(len(picture["days"]))
    tops = [0 for _ in days]
    # What Hoshi took up stands on the baseline, where small amounts can be compared.
    ignored, *taken_up = picture["series"]
    for series in (*taken_up, ignored):
        axes.bar(days, series["counts"], 0.72, bottom=tops, color=COLOURS[series["action"]], linewidth=0)
        tops = [top + count for top, count in zip(tops, series["counts"], strict=True)]
    size = 13 if max(map(len, picture["totals"])) < 5 else 10.5
    for day, top, total in zip(days, tops, picture["totals"], strict=True):
        axes.annotate(
            total,
            (day, top),
            (0, 5),
            textcoords="offset points",
            annotation_clip=False,
            ha="center",
            size=size,
            color=INK if top else FAINT,
        )
    axes.set(xlim=(-0.4, len(days) - 0.6), ylim=(0, max(*tops, SHORTEST_SCALE)), yticks=[], facecolor=PAPER)
    axes.set_xticks(days, picture["days"], size=13, color=INK)
    axes.tick_params(length=0, pad=7)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.spines["bottom"].set_color(RULE)


def _key(figure: Figure, left: float, series: dict[str, Any]) -> None:
    colour = COLOURS[series["action"]]
    figure.add_artist(
        Line2D((left, left + 0.266), (0.2, 0.2), color=colour, linewidth=7, solid_capstyle="butt")
    )
    figure.text(left, 0.115, series["share"], size=21, weight="bold", color=INK)
    size = min(12.5, 178 / len(series["name"]))
    figure.text(left, 0.06, series["name"], size=size, color=FAINT)


if __name__ == "__main__":
    matplotlib.rcdefaults()  # the machine's own matplotlibrc has no say
    wanted = json.load(sys.stdin)
    paint(wanted).savefig(sys.stdout.buffer, format=wanted["format"])
