"""The week in numbers: the Sunday message, /stats, and the owner's labels for uncertain decisions."""

from hoshi.house import House
from hoshi.house.features import Chore, Feature
from hoshi.stats.labels import Labels
from hoshi.stats.week import Coming, Week, summarise
from hoshi.stats.weekly import Weekly
from hoshi.stats.wording import describe

__all__ = ["Week", "describe", "feature", "summarise"]


def feature(house: House, coming: Coming) -> Feature:
    labels = Labels(house)
    weekly = Weekly(house, coming, labels)
    return Feature(
        commands={"stats": weekly.command, "label": labels.command},
        buttons={"label": labels.press},
        chores=[Chore(weekly.next_due, weekly.send_due)],
        schedule=weekly.schedule,
    )
