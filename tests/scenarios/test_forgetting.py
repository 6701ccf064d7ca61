"""/forget as the family meets it. What is left is read from the bytes of the data folder."""

import asyncio
from datetime import timedelta

import pytest

from hoshi.store.erasing import Erasure, Erasures
from hoshi.tools import forget as feature
from tests.operating.household import bytes_in
from tests.standins.claude import Reply, call

DONE = "Done. It is erased."


def holds(family, word):
    """The search index shortens a word by what it shares with the one before, so its end is looked for."""
    return word[1:].encode() in bytes_in(family.home)


async def choose(family, person, choice, **options):
    await family.say(person, "/forget", **options)
    menu = options.get("chat", family.group).last
    await family.press(person, menu, choice)
    return menu


async def forget(family, person, choice, **options):
    menu = await choose(family, person, choice, **options)
    await family.press(person, menu, "Yes")
    await asyncio.sleep(10)
    return menu


async def test_my_data_goes_everywhere_and_other_peoples_stays(family):
    teo, private = family.teo, family.telegram.private(family.teo)
    family.claude.script(call("remember", add=["Teo fears the axolotl"]), "Kept: axolotl.", "A quokka, then.")
    await family.say(teo, "Hoshi, remember that I fear the axolotl")
    await family.say(teo, "my secret quokka", chat=private)
    await family.say(teo, "/remind in 1 hour feed the wombat")
    await family.say(teo, "/list add kumquat")
    await family.say(family.ben, "/list")
    await family.say(family.ben, "my own narwhal")
    await family.skip(timedelta(days=1))
    assert list((family.home / "backups").glob("daily-*"))

    menu = await forget(family, teo, "My data")

    assert (menu.text, menu.buttons) == (DONE, [])
    assert not any(holds(family, word) for word in ("axolotl", "quokka", "wombat", "kumquat"))
    assert holds(family, "narwhal")
    assert list((family.home / "backups").glob("daily-*"))


async def test_it_works_from_a_private_chat_too(family):
    private = family.telegram.private(family.teo)
    await family.say(family.teo, "an axolotl")

    menu = await forget(family, family.teo, "My data", chat=private)

    assert menu.text == DONE and not holds(family, "axolotl")


async def test_nothing_goes_before_the_same_person_confirms(family):
    await family.say(family.teo, "an axolotl")
    menu = await choose(family, family.teo, "My data")
    assert "Teo, this erases, in every chat" in menu.text

    press = await family.press(family.ben, menu, "Yes")
    assert "Only the person" in press.toast
    await family.press(family.teo, menu, "Cancel")

    assert (menu.text, menu.buttons) == ("Nothing was erased.", [])
    assert family.store.messages.count(text="an axolotl")


async def test_only_an_admin_forgets_the_chat_and_it_goes_on_working(family):
    await family.say(family.teo, "/remind in 1 hour feed the wombat")
    await family.say(family.teo, "/mode quiet")
    await family.say(family.teo, "/forget")
    press = await family.press(family.teo, family.group.last, "This chat")
    assert "admin" in press.toast

    family.group.promote(family.ines, family.ben)
    menu = await forget(family, family.ines, "This chat")

    assert menu.text == DONE and not holds(family, "wombat")
    assert family.chat().mode == "quiet"
    family.claude.script("Still here.")
    await family.say(family.teo, "Hoshi, are you there?")
    assert family.group.last.text == "Still here."


async def test_an_admin_who_has_been_demoted_cannot_confirm(family):
    family.group.promote(family.ines, family.ben)
    menu = await choose(family, family.ines, "This chat")
    family.group.admins.discard(family.ines.id)
    assert "admin" in (await family.press(family.ines, menu, "Yes")).toast


async def test_an_admin_can_forget_the_person_that_they_reply_to(family):
    said = await family.say(family.teo, "an axolotl")
    await family.say(family.ines, "a narwhal")
    await family.say(family.ines, "/forget", reply_to=said)
    assert not any("Teo" in label for label in family.group.last.buttons)

    menu = await forget(family, family.ben, "Teo", reply_to=said)

    assert menu.text == DONE and not holds(family, "axolotl") and holds(family, "narwhal")


async def test_it_speaks_the_askers_language(family):
    menu = await choose(family, family.marisol, "Mis datos")
    await family.press(family.marisol, menu, "Sí")
    await asyncio.sleep(10)
    assert menu.text == "Listo. Ya está borrado."


async def test_a_job_of_theirs_that_is_under_way_writes_and_says_nothing(family):
    late = Reply(call("remember", add=["the axolotl"]), held=True)
    family.claude.script(late)
    await family.say(family.teo, "Hoshi, remember the axolotl")

    menu = await forget(family, family.teo, "My data")
    late.release()
    await asyncio.sleep(10)

    assert family.group.last is menu and not holds(family, "axolotl")


async def test_someone_elses_job_is_answered_and_its_transcript_then_goes(family):
    answer = Reply("Paris.", held=True)
    family.claude.script(answer)
    await family.say(family.teo, "an axolotl")
    await family.say(family.ines, "Hoshi, the capital of France?")

    menu = await forget(family, family.teo, "My data")
    assert menu.text == "Erasing…"
    answer.release()
    await asyncio.sleep(10)

    assert family.group.last.text == "Paris."
    assert menu.text == DONE and not holds(family, "axolotl")


@pytest.mark.parametrize("milliseconds", [0.5, 1.5, 2.5])
async def test_a_restart_finishes_it(family, milliseconds):
    await family.say(family.teo, "an axolotl")
    menu = await choose(family, family.teo, "My data")
    family.group.press(family.teo, menu, "Yes")
    await asyncio.sleep(milliseconds / 1000)
    assert Erasures(family.store.db).count() == 1

    await family.restart()
    await asyncio.sleep(10)

    assert menu.text == DONE and not holds(family, "axolotl")


async def test_an_erasure_from_the_command_line_is_taken_up_in_a_silent_chat(family):
    await family.say(family.teo, "an axolotl")
    Erasures(family.store.db).begin(Erasure(at=family.clock.now(), chat=family.chat().id))
    await asyncio.sleep(feature.LOOK_SECONDS + 1)
    assert not holds(family, "axolotl")


async def test_a_rewrite_that_was_put_off_is_done_later(family):
    with family.store.atomic():
        family.store.timers.start("scrub", None, family.clock.now())
    await family.settle()
    assert family.store.timers.next_due("scrub") is None
