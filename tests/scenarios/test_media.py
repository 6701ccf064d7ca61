"""Photos, documents, voice notes and edits."""

import asyncio
from base64 import b64decode
from datetime import timedelta

import pytest

from tests.scenarios.family import number_of
from tests.standins.claude import call
from tests.standins.telegram_chats import File

FLYERS = [b"one", b"two", b"three", b"four"]


class Typist:
    """The "sound" of these voice notes is their words."""

    async def transcribe(self, audio):
        return audio.decode()


def files_in(request, kind):
    return [b64decode(block["source"]["data"]) for block in request.blocks(kind)]


@pytest.mark.parametrize("private", [False, True])
async def test_an_album_makes_one_turn(family, private):
    chat = family.owner_chat if private else family.group
    family.claude.script("Four dates.")
    for index, photo in enumerate(FLYERS):
        chat.say(family.ben, "Hoshi, when are these?" * (index == 2), photo=photo, media_group_id="7")
        await asyncio.sleep(0.6)
    await asyncio.sleep(3)
    (request,) = family.claude.requests
    assert files_in(request, "image") == FLYERS and "when are these" in request.latest
    assert chat.texts == ["Four dates."]


async def test_photos_that_nobody_asks_about_are_neither_judged_nor_downloaded(family):
    family.group.album(family.teo, [b"dog"] * 8)
    await asyncio.sleep(5)
    assert (family.claude.requests, family.jev.requests, family.telegram.called("getFile")) == ([], [], [])


async def test_a_file_reaches_the_model_by_reply_or_an_hour_later(family):
    letter = await family.say(
        family.marisol, "from school", document=File(b"%PDF", "trip.pdf", "application/pdf")
    )
    await family.skip(timedelta(hours=1))
    family.claude.script(
        "Friday.", lambda r: call("open_message", message=number_of(r, "from school")), "Ten euros."
    )
    await family.say(family.ben, "Hoshi, when is this?", reply_to=letter)
    assert files_in(family.claude.requests[0], "document") == [b"%PDF"]
    await family.say(family.ben, "Hoshi, what does the trip cost?")
    assert family.claude.requests[2].blocks("tool_result")[0]["content"][1]["type"] == "document"


@pytest.mark.parametrize(
    ("file", "told"),
    [
        (File(b"x" * 10_000_001, "big.pdf", "application/pdf"), "too large"),
        (File(b"PK", "notes.zip", "application/zip"), "can't read that kind"),
    ],
)
async def test_a_file_that_cannot_be_read_gets_a_plain_message(family, file, told):
    family.claude.script(call("stay_silent"))
    await family.say(family.ben, "Hoshi, read this", document=file)
    assert told in family.group.last.text and family.telegram.called("getFile") == []


async def test_a_voice_note_is_transcribed_before_the_gate(asleep):
    asleep.options["transcriber"] = Typist()
    await asleep.start()
    asleep.claude.script("Claro.")
    await asleep.say(asleep.marisol, voice="Oshi, recuérdame sacar la basura".encode())
    await asleep.say(asleep.marisol, voice=b"ya voy para casa")
    assert asleep.group.texts == ["Claro."] and "sacar la basura" in asleep.claude.requests[0].latest
    assert [asked.state["message"]["text"] for asked in asleep.jev.requests] == ["ya voy para casa"]


async def test_without_a_transcriber_only_a_voice_reply_is_explained(family):
    await family.say(family.ben, "/help")
    await family.say(family.ben, voice=b"hello all")
    await family.say(family.ben, voice=b"hello Hoshi", reply_to=family.group.last)
    assert len(family.group.posts) == 2 and "can't listen" in family.group.last.text


async def test_an_edit_that_changes_a_request_updates_its_result(family):
    family.claude.script(call("set_reminder", text="vet", when="5pm"), "Set.")
    request = await family.say(family.ben, "Hoshi, vet at 5pm")
    family.group.edit(request, request.text)
    await family.settle()
    family.claude.script(call("change_reminder", id=1, when="6pm"), "Moved.")
    family.group.edit(request, "Hoshi, vet at 6pm")
    await family.settle()
    told = family.claude.requests[2].latest
    assert all(words in told for words in ("vet at 6pm", 'used to say "Hoshi, vet at 5pm"', "reminder 1"))
    assert len(family.reminders()) == 1 and len(family.group.posts) == 2 and "18:00" in family.group.last.text


async def test_an_edited_command_moves_its_reminder_and_an_unchanged_edit_does_nothing(family):
    command = await family.say(family.ben, "/remind 5pm vet")
    for text in ("/remind 5pm vet", "/remind 6pm vet", "/remind 6pm vet"):
        family.group.edit(command, text)
        await family.settle()
    assert len(family.reminders()) == 1 and len(family.group.posts) == 2 and "18:00" in family.group.last.text


async def test_an_edit_that_adds_the_name_wakes_hoshi(family):
    said = await family.say(family.ben, "when is lunch?")
    await family.skip(timedelta(minutes=10))
    family.claude.script("Noon.")
    family.group.edit(said, "Hoshi, when is lunch?")
    await family.settle()
    assert family.group.texts == ["Noon."] and family.store.decisions.count() == 1
    assert "offline" not in family.claude.requests[0].latest


async def test_a_file_that_the_model_refuses_is_no_outage(family):
    family.claude.fail(
        "messages", 400, "encrypted PDF", times=None, when=lambda request: request.blocks("document")
    )
    family.claude.script(call("stay_silent"))
    await family.say(family.ben, "Hoshi, read this", document=File(b"%PDF", "locked.pdf", "application/pdf"))
    assert "protected by a password" in family.group.last.text and family.owner_chat.posts == []
