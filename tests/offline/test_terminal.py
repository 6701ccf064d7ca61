"""The tour and `hoshi chat`."""

import asyncio
from io import StringIO

import pytest
from rich.console import Console

from hoshi import config
from hoshi.channels.terminal import Screen
from hoshi.offline.chat import terminal_group
from tests.scenarios.family import SAME_PLAN, VirtualClock
from tests.standins.claude import Reply


@pytest.fixture
def talk():
    async def run(*lines, env=None):
        """A number among the lines is a wait, in seconds."""
        out, settings = StringIO(), config.parse({"HOSHI_TIMEZONE": "UTC", **(env or {})})
        async with terminal_group(settings, Screen(Console(file=out, width=200)), VirtualClock()) as group:
            for line in lines:
                await (group.take(line) if isinstance(line, str) else asyncio.sleep(line))
                await group.catch_up()
            await group.finish()
        return " ".join(out.getvalue().split())

    return run


@pytest.mark.real_time
async def test_the_tour_shows_each_decision_a_reminder_and_the_summary_with_no_key(hoshi, keys, jev, claude):
    shown = " ".join((await hoshi(env=keys)).stdout.split())
    assert "pick up the cake ↳ new_turn" in shown
    assert "make it 10, not 9 ↳ steer" in shown
    assert "18:18 ✦ Hoshi" in shown
    assert f"I saw {shown.count('↳')} messages" in shown
    assert shown.count("↳ ignore") > 15
    assert "does not prove" in shown
    assert (jev.requests, claude.requests) == ([], [])


@pytest.mark.real_time
async def test_piped_input_is_answered_before_the_end(hoshi):
    result = await hoshi("chat", input="\ufeffAna: Hoshi, what is 2+2?\r\n".encode())
    assert "#1 Ana Hoshi, what is 2+2? ↳ new_turn" in " ".join(result.stdout.split())
    assert "needs a model key" in result.stdout


async def test_a_reminder_fires_between_lines_and_its_button_can_be_pressed(talk):
    shown = await talk("Ana: /remind in 5 seconds tea", 6, "Ben: !done")
    assert "Ben pressed [Done] on #3" in shown
    assert "Ben" in shown.partition("(edited)")[2]


async def test_the_end_waits_for_a_near_reminder_but_not_a_far_one(talk):
    shown = await talk("Ana: /remind in 20 seconds tea", "/remind in 2 hours bins")
    assert (shown.count("[Done]"), "ends with this chat" in shown) == (1, True)


async def test_a_numbered_reply_to_hoshi_is_direct(talk):
    assert "↳ new_turn: it replies to me" in await talk("Ana: /help", "Ben: #2 lol")


async def test_a_second_line_steers_a_real_job(talk, keys, jev, claude):
    jev.script(SAME_PLAN)
    claude.script(Reply("Nine it is.", delay=2), "Ten it is.")
    shown = await talk("Ana: Hoshi, suggest a time near 9", "make it 10", env=keys)
    assert "↳ steer" in shown
    assert ("Ten it is." in shown, "Nine it is." in shown) == (True, False)


async def test_text_is_never_markup_or_an_escape_code(talk):
    shown = await talk("Ana: [red]hi[/red] [/nope] :smile: \x1b[2J\x9b")
    assert "[red]hi[/red] [/nope] :smile: \ufffd[2J\ufffd" in shown


async def test_a_colon_does_not_always_name_a_speaker(talk):
    shown = await talk("Ana: hi", "see you at 10:30", "Hoshi: hello", "https://example.org")
    assert all(f"Ana {text}" in shown for text in ("see you at 10:30", "Hoshi: hello", "https://example.org"))


async def test_mistakes_and_off_mode_are_explained(talk):
    shown = await talk("Ana: #9 hi", "!Done", "/mode off", "anyone there?")
    assert all(words in shown for words in ("no message #9", "no button called 'Done'", "not heard"))


async def test_buttons_that_stay_after_a_press_are_not_printed_again(talk):
    shown = await talk("Ana: /list add milk", "!Undo")
    assert "undid this" in shown
    assert shown.count("[Show the list]") == 1
