"""Applying a chat's human pace to a request, before anything is drafted."""

from dataclasses import replace
from random import Random

from hoshi import pacing
from hoshi.core.chats import Pace
from hoshi.core.ports import Bench
from hoshi.core.work import Fate, Request, TurnKind, Wait
from hoshi.gate.decide import YES
from hoshi.gate.signals import awaits_answer
from hoshi.house import House
from hoshi.house.scenes import scene_of

_PACED = (Wait.DELAY, Wait.REVISIT)


def paced(house: House, request: Request, random: Random) -> Request:
    """The request with its wait, if it gets one. Those already waiting move with it, as one batch."""
    store, chat = house.store, house.store.chats[request.chat]
    if request.turn is not TurnKind.ASKED or request.wait or request.note or request.from_notebook:
        return request
    batch = [r for r in store.requests.open(request.place) if r.wait in _PACED and r.fate is Fate.WAITING]
    if chat.pace is Pace.PROMPT and not batch:
        return request
    message = store.messages[request.message]
    never_waits = chat.pace is Pace.PROMPT or message.media or awaits_answer(scene_of(house, message, None))
    kind = pacing.Kind.URGENT if never_waits else pacing.classify(message.text, house.settings.name)
    plan = pacing.plan(
        kind, pacing.Rhythm(**chat.rhythm), request.due, batch[0].due if batch else None, random
    )
    if plan.outcome is pacing.Outcome.SKIP:
        return replace(request, fate=Fate.LEFT_ALONE)
    if plan.outcome is pacing.Outcome.NOW and not batch:
        return request
    revisit = plan.outcome is pacing.Outcome.REVISIT
    wait = Wait.REVISIT if revisit else Wait.DELAY
    due = house.after_quiet_hours(chat, plan.until) if revisit else plan.until
    for waiting in batch:
        store.requests.update(waiting, due=due, wait=wait)
    return replace(request, due=due, wait=wait)


async def moment_has_passed(house: House, bench: Bench, request: Request, random: Random) -> bool:
    """When a revisit falls due, the message is judged again against the chat as it is now."""
    store = house.store
    if random.random() < pacing.Rhythm(**store.chats[request.chat].rhythm).silent_on_revisit:
        return True
    if request.direct:
        return False
    message = store.messages[request.message]
    scene = scene_of(house, message, None)
    since = (*scene.earlier, *store.messages.after(message))[-len(scene.earlier) - 6 :]
    ruling = await bench.rule(replace(scene, earlier=since, message=replace(message, at=house.clock.now())))
    return ruling.answers is not None and max(ruling.answers.answered, ruling.answers.intrudes) >= YES
