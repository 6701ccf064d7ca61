"""Writes that wait for a member's tap: volunteered ones, bulk deletions, and those of untrusted tools."""

from collections.abc import Callable, Mapping
from datetime import timedelta

from hoshi.agent.transcript import Call
from hoshi.core.chats import Chat
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house import House, toolbox
from hoshi.house.features import Effect, Result, Scope, Tap, Tool
from hoshi.house.receipts import post_with_receipts
from hoshi.store.changes import Offer

_GOOD_FOR = timedelta(days=1)


def offer(house: House, scope: Scope, call: Call, summary: str) -> Receipt:
    """The button's words come from the tool's own preview, so the model cannot disguise what it does."""
    kept = Offer(
        chat=scope.chat.id, person=scope.person.id, at=scope.now, tool=call.name, arguments=call.arguments
    )
    id = house.store.offers.add(kept).id
    button = Button(scope.words("work.accept", summary=clip(summary, 40)), f"offer:{id}")
    text = scope.words("work.offer", summary=summary)
    return Receipt(text, subject=f"offer {id}", buttons=((button,),), is_change=False)


async def accept(
    house: House, tools_of: Callable[[Chat], Mapping[str, Tool]], scope: Scope, argument: str
) -> Tap:
    offers = house.store.offers
    offered = offers.find(id=argument, chat=scope.chat.id)
    tool = tools_of(scope.chat).get(offered.tool) if offered else None
    if offered is None or tool is None or scope.now - offered.at > _GOOD_FOR:
        return Tap(scope.words("work.offer_gone"), spent=True)

    def take() -> None:
        if not offers.count(id=offered.id):  # a second tap got there first
            raise Refused("work.offer_gone")
        offers.delete(offered.id)

    def confirm(result: Result) -> None:
        if tool.effect is Effect.WRITE:
            take()
        post_with_receipts(
            house, scope, Post(scope.words("work.accepted", name=scope.person.name)), result.receipts
        )

    if tool.effect is not Effect.WRITE:
        take()
    try:
        await toolbox.call(house, tool, scope, toolbox.checked(tool, offered.arguments), confirm)
    except Refused as refusal:
        if refusal.key != "work.offer_gone":  # a toast would be gone before anyone had read it
            house.reply(scope.message, Post(scope.words(refusal.key, **refusal.values)))
    return Tap(spent=True)
