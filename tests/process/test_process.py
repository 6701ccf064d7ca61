"""What only the real process can show: signals, its lock, a full disk, its log and the real clock."""

import re
import resource
from pathlib import Path

import pytest

from benchmarks.soak import Soak
from tests.standins.claude import call
from tests.standins.process import Bot, settings

pytestmark = pytest.mark.real_time

REAL_CHAT = Path(__file__).parents[3] / "shared/data/corpora/llmafia/0001/public_daytime_chat.txt"
REQUEST = "remind me about the vet in two hours"


def reminding(request):
    return "Will do." if request.results else call("set_reminder", text="vet", when="in 2 hours")


@pytest.fixture
async def ben(telegram):
    return telegram.person("Ben")


@pytest.fixture
async def group(telegram, ben):
    return telegram.group("Familia", ben)


@pytest.fixture
async def env(telegram, claude, jev, ben, group, tmp_path):
    claude.respond = reminding
    jev.respond = lambda asked: {"for_hoshi": 0.95} if asked.state["message"]["text"] == REQUEST else {}
    return settings(tmp_path / "home", telegram, claude, jev, owner=ben, groups=[group])


@pytest.fixture
async def bot(env):
    async with Bot(env, forked=True) as bot:
        yield bot
    assert "ERROR" not in bot.log


def idle(bot):
    return not bot.rows("SELECT id FROM jobs UNION SELECT id FROM outbox")


async def assert_served_once(bot, group, request, copies=1):
    await bot.until(lambda: group.posts and idle(bot))
    assert bot.rows("SELECT text FROM reminders") == [("vet",)]
    assert [post.reply_to for post in group.posts] == [request] * copies
    # A second run of the tool would be confirmed as "Already set".
    assert all("Will do." in text and "Reminder set" in text for text in group.texts)


async def test_a_kill_after_receiving_loses_nothing(bot, group, ben, telegram, jev):
    judging = jev.hold()
    request = group.say(ben, REQUEST)
    await judging.reached()
    await bot.until(lambda: not telegram.unacknowledged)
    await bot.kill()
    await bot.start()
    await assert_served_once(bot, group, request)


async def test_a_kill_after_the_tool_ran_does_not_run_it_again(bot, group, ben, claude):
    answering = claude.hold("messages", when=lambda request: request.results)
    request = group.say(ben, REQUEST)
    await answering.reached()
    await bot.kill()
    assert bot.rows("SELECT text FROM reminders") == [("vet",)]
    await bot.start()
    await assert_served_once(bot, group, request)


async def test_a_kill_after_sending_resends_once_without_the_model(bot, group, ben, telegram, claude):
    telegram.drop("sendMessage")
    request = group.say(ben, REQUEST)
    await group.next_post()
    await bot.kill()
    await bot.start()
    await assert_served_once(bot, group, request, copies=2)
    assert len(claude.requests) == 2


async def test_sigterm_does_not_wait_for_a_job_which_goes_on_after_the_next_start(env, group, ben, claude):
    never_answered = claude.hold("messages", when=lambda request: request.results)
    async with Bot(env) as bot:  # not forked, so that the interpreter's own exit is part of it
        request = group.say(ben, REQUEST)
        await never_answered.reached()
        assert await bot.terminate(within=30) == 0
        assert bot.log.endswith("INFO Stopped.\n")
        assert not group.posts
    async with Bot(env, forked=True) as bot:
        await assert_served_once(bot, group, request)
        assert await bot.terminate() == 0


async def test_a_second_copy_on_the_same_data_refuses_to_start(bot, env, group, ben):
    second = Bot(env, forked=True)
    await second.launch()
    assert await second.ended() == 1
    assert "already running" in second.log
    await assert_served_once(bot, group, group.say(ben, REQUEST))


async def test_without_a_token_it_exits_and_names_it(env):
    bot = Bot(env | {"TELEGRAM_BOT_TOKEN": ""}, forked=True)
    await bot.launch()
    assert await bot.ended() == 1
    (line,) = bot.log.splitlines()
    assert "TELEGRAM_BOT_TOKEN" in line


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process")
async def test_a_full_disk_stops_acknowledging_and_loses_nothing(bot, group, ben, telegram):
    owner_chat = telegram.private(ben)
    await bot.until(lambda: telegram.is_polled)
    room = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    polls = len(telegram.called("getUpdates"))
    request = group.say(ben, REQUEST)
    assert "disk" in (await owner_chat.next_post()).text
    await bot.until(lambda: len(telegram.called("getUpdates")) > polls)
    assert len(telegram.unacknowledged) == 1

    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, room)
    await assert_served_once(bot, group, request)
    await bot.until(lambda: not telegram.unacknowledged)
    assert len(owner_chat.posts) == 1


async def test_a_reminder_fires_by_the_real_clock_with_no_model(bot, group, ben, claude):
    command = group.say(ben, "/remind in 5 seconds oven")
    assert "Reminder set" in (await group.next_post()).text
    fired = await group.next_post()
    assert fired.text == "⏰ oven"
    assert fired.date >= command.date + 5
    assert not claude.requests


async def test_neither_keys_nor_chat_text_reach_the_log(bot, group, ben, telegram, claude, jev):
    """Each service fails with an error that quotes them."""
    private = ("surprise party", telegram.token, claude.key, jev.key)
    quoting = " ".join(private)
    jev.fail("systemone", 500, quoting)
    claude.fail("messages", 403, quoting)
    telegram.fail("sendMessage", 500, f"no route to /bot{telegram.token}/sendMessage")
    group.say(ben, "shall we have a surprise party")
    await bot.until(lambda: "Job 1 ended" in bot.log)
    group.say(ben, "/remind tomorrow 8am surprise party")
    await group.next_post()
    await bot.terminate()
    assert "judge failed" in bot.log and "Sending failed" in bot.log
    assert [words for words in private if words in bot.log] == []


@pytest.mark.skipif(not REAL_CHAT.exists(), reason="the corpus of real chats is not beside the checkout")
async def test_each_message_of_a_real_chat_is_logged_once(bot, group, ben, telegram, claude):
    claude.respond = lambda request: "Here you are."
    people, said, requests = {}, [], []
    for number, line in enumerate(REAL_CHAT.read_text(encoding="utf-8").splitlines()):
        name, text = re.fullmatch(r"\[.*?\] (.*?): (.*)", line).groups()
        said.append(group.say(people.setdefault(name, telegram.person(name)), text))
        if number % 40 == 20:
            requests.append(group.say(ben, ("Hoshi, who spoke most?", REQUEST)[len(requests) % 2]))
            await group.next_post()
    await bot.until(
        lambda: not telegram.unacknowledged and not bot.rows("SELECT 1 FROM messages WHERE pending")
    )

    decided = bot.rows("SELECT ref, action FROM messages JOIN decisions USING (id) ORDER BY ref")
    expected = [(m.id, "ignore") for m in said] + [(m.id, "new_turn") for m in requests]
    assert decided == sorted(expected)
    assert [post.reply_to for post in group.posts] == requests
    await bot.terminate()
    logged = re.findall(r"Message (\d+): ", bot.log)
    assert len(logged) == len(set(logged)) == len(expected)


async def test_a_short_soak_loses_and_repeats_nothing(tmp_path):
    soak = Soak(seed=1)
    await soak.run(tmp_path, kills=3, linger=0)
    assert soak.breaches == []
    assert soak.counts["requests"] and soak.counts["writes"]
