"""Reminders: set by a tool or by /remind, and posted with no model and no gate."""

from hoshi.house import House
from hoshi.house.features import Chore, Effect, Feature, Tool
from hoshi.tools.reminders.firing import Bell
from hoshi.tools.reminders.listing import Listing
from hoshi.tools.reminders.setting import Setter
from scheduler.reading import warm_up


def feature(house: House) -> Feature:
    warm_up()
    setter, bell = Setter(house), Bell(house)
    listing = Listing(house, setter)
    return Feature(
        tools=(
            Tool(setter.set_reminder, Effect.WRITE, setter.preview_set),
            Tool(setter.change_reminder, Effect.WRITE, setter.preview_change),
            Tool(setter.cancel_reminders, Effect.WRITE, setter.preview_cancel),
            Tool(listing.list_reminders),
        ),
        commands={"remind": setter.command, "reminders": listing.command},
        rerun_on_edit=("remind",),
        buttons={
            "done": bell.done,
            "snooze": bell.snooze,
            "reminders": listing.turn,
            "unremind": listing.cancel,
        },
        chores=(Chore(bell.next_due, bell.ring),),
        schedule=setter.follow_zone,
    )
