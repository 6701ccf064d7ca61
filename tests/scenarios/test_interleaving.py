"""Messages, tool steps, stops, failures and restarts in random order. The stand-in checks every request."""

import asyncio
import re
from itertools import count
from random import Random

import pytest

from hoshi.core.decisions import Action
from hoshi.core.work import Fate, TurnKind
from tests.scenarios.family import FOR_HOSHI, OPEN_QUESTION, SAME_PLAN
from tests.standins.claude import Reply, call


def whimsical_model(random):
    serial = count()

    def respond(request):
        shown = [int(number) for number in re.findall(r"^#(\d+) ", request.latest, re.MULTILINE)] or [1]
        tools = [
            call("edit_list", add=[f"thing {next(serial)}"]),
            call("list_reminders"),
            call("reply", message=shown[-1], text=f"Aside {next(serial)}."),
            call("hand_off", message=shown[-1], brief="Look into it."),
            call("note", message=shown[-1], text="later"),
            call("show_steps", steps=["one", "two"], done=random.randrange(2)),
            call("stay_silent"),
        ]
        parts = random.choices(
            [[f"Answer {next(serial)}."], [""], random.sample(tools, 1), random.sample(tools, 2)],
            [8, 1, 4, 5],
        )
        return Reply(*parts[0], delay=random.uniform(0, 3))

    return respond


@pytest.mark.parametrize("seed", range(8))
async def test_every_admitted_message_comes_to_a_visible_end(family, seed):
    random = Random(seed)
    family.telegram.flood_limits = False  # a restart forgets the last minute's sends, and is told to wait
    family.claude.respond = whimsical_model(random)
    family.claude.fail("messages", 402, rate=0.04)
    family.jev.fail("systemone", 500, rate=0.1)
    family.claude.judge = lambda request: dict.fromkeys(request.schema["properties"], 0.02)
    people, said = [family.ben, family.marisol, family.ines], []
    for n in range(50):
        move = random.choices(["direct", "judged", "stop", "restart"], [8, 12, 1, 2])[0]
        if move == "restart":
            await family.stop()
            await family.start()
        elif move == "stop":
            family.group.say(family.teo, "/stop")
        else:
            text = f"Hoshi, errand {n}" if move == "direct" else f"message {n}"
            family.verdicts[text] = random.choice([{}, FOR_HOSHI, SAME_PLAN, OPEN_QUESTION])
            said.append(family.group.say(random.choice(people), text))
        await asyncio.sleep(random.choice([0, 0.3, 1, 4]))
    await asyncio.sleep(900)

    store = family.store
    assert (store.jobs.count(), store.outbox.count(), store.messages.undecided()) == (0, 0, [])
    replied_to = {post.reply_to for post in family.group.posts}
    for message in said:
        requests = store.requests.where(message=family.stored(message).id)
        assert len(requests) == (family.decision(message).action is not Action.IGNORE)
        assert "👀" not in message.reactions
        for request in requests:
            assert request.fate not in (Fate.WAITING, Fate.IN_HAND)
            assert not (request.direct and request.fate is Fate.LEFT_ALONE)
            if request.fate is Fate.NOTED:
                assert store.notebook.count(message=request.message)
            elif request.fate in (Fate.FAILED, Fate.HANDED_OFF) and request.turn is TurnKind.ASKED:
                assert message in replied_to or "Stopped." in " ".join(family.group.texts)
            elif request.fate is Fate.ANSWERED and request.direct:
                siblings = {r.message for r in store.requests.where(job=request.job)}
                company = [m for m in said if family.stored(m).id in siblings]
                assert any(m in replied_to or m.reactions for m in company)
    # Every write that happened was confirmed in the chat, once.
    items = [item.text for item in store.items.where()]
    told = " ".join(family.group.texts) + " "
    assert items and all(len(re.findall(rf"{item}\b", told)) == 1 for item in items)
