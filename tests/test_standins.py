"""The stand-ins are strict and the real SDKs understand them, in virtual time."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta

import anthropic
import pytest
import typesafe_sdk
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity, Update, error

from tests.standins import bot_api_spec
from tests.standins.claude import Reply, call, cited, found, search
from tests.standins.jev import Junk
from tests.standins.loop import now, set_now, settle
from tests.standins.telegram_chats import File
from tests.standins.telegram_rules import REACTIONS

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
needs_spec = pytest.mark.skipif(not bot_api_spec.PATH.exists(), reason="no copy of the Bot API specification")


@pytest.fixture
async def bot(telegram):
    async with Bot(telegram.token, f"{telegram.url}/bot", f"{telegram.url}/file/bot") as bot:
        yield bot


@pytest.fixture
def ben(telegram):
    return telegram.person("Ben")


@pytest.fixture
def family(telegram, ben):
    return telegram.group("Family", ben)


@pytest.fixture
async def client(claude):
    async with anthropic.AsyncAnthropic(api_key=claude.key, base_url=claude.url, max_retries=0) as client:
        yield client


@pytest.fixture
async def ask_jev(jev):
    once = typesafe_sdk.RetryPolicy(max_retries=0)
    questions = {name: typesafe_sdk.Noul(instructions=name) for name in ("for_hoshi", "intrudes")}
    async with typesafe_sdk.AsyncTypeSafeClient(api_key=jev.key, base_url=jev.url, retry=once) as client:
        yield lambda state: client.system_one(state=state, questions=questions)


def ask(client, *messages, **options):
    options = {"model": "claude-sonnet-5-6", "max_tokens": 1000} | options
    return client.messages.create(messages=list(messages), **options)


def user(*blocks):
    return {
        "role": "user",
        "content": [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks],
    }


def result(block):
    return {"type": "tool_result", "tool_use_id": block.id, "content": "done"}


async def violates(server, words, request):
    with pytest.raises((error.TelegramError, anthropic.BadRequestError)):
        await request
    assert words in server.violations.pop()


async def test_a_year_passes_at_once():
    set_now(datetime(2027, 1, 1, tzinfo=UTC))
    await asyncio.sleep(365 * 24 * 3600)
    assert now() == datetime(2028, 1, 1, tzinfo=UTC)


async def test_time_stands_still_while_an_executor_job_runs():
    start = now()
    async with asyncio.timeout(0.001):
        await asyncio.to_thread(threading.Event().wait, 0.02)
    assert now() == start


@pytest.mark.real_time
async def test_the_marker_gives_an_ordinary_loop(bot, family):
    assert type(asyncio.get_running_loop()).__module__.startswith("asyncio")
    await bot.send_message(family.id, "hello")
    assert (await family.next_post()).text == "hello"


async def test_no_time_passes_while_bytes_are_on_their_way(telegram, bot, family):
    start = now()
    for _ in range(100):
        await bot.get_me()
    await bot.send_document(family.id, bytes(3_000_000))
    assert now() == start


async def test_an_update_is_repeated_until_a_higher_offset_confirms_it(bot, family, ben):
    family.say(ben, "🐕 @hoshi_bot hello")
    (first,) = await bot.get_updates()
    assert list(first.message.parse_entities().values()) == ["@hoshi_bot"]
    assert await bot.get_updates() == (first,)
    assert await bot.get_updates(offset=first.update_id + 1) == ()
    assert await bot.get_updates() == ()


async def test_a_long_poll_ends_on_an_update_a_timeout_or_a_rival(bot, telegram, family, ben):
    start = now()
    assert await bot.get_updates(timeout=30) == ()
    assert now() - start == timedelta(seconds=30)
    poll = asyncio.create_task(bot.get_updates(timeout=30))
    await settle()
    telegram.rival_polls()
    with pytest.raises(error.Conflict):
        await poll
    asyncio.get_running_loop().call_later(5, family.say, ben, "hi")
    assert (await bot.get_updates(timeout=30))[0].message.text == "hi"


async def test_privacy_mode_passes_only_commands_and_replies(bot, telegram, family, ben):
    telegram.privacy = True
    await bot.send_message(family.id, "hello")
    for text in ("chatter", "@hoshi_bot hi", "/help@other_bot", "/help"):
        family.say(ben, text)
    family.say(ben, "thanks", reply_to=family.last)
    assert [update.message.text for update in await bot.get_updates()] == ["/help", "thanks"]


async def test_reactions_arrive_only_for_an_admin_that_asked(bot, telegram, family, ben):
    message = family.add(ben, "hi")
    await bot.get_updates(allowed_updates=["message_reaction"])
    family.react(ben, message, "👍")
    family.promote(telegram.bot, by=ben)
    family.react(ben, message, "🔥")
    assert [u.message_reaction.new_reaction[0].emoji for u in await bot.get_updates()] == ["🔥"]


@needs_spec
async def test_all_that_people_do_matches_the_specification(bot, telegram, ben):
    await bot.get_updates(allowed_updates=Update.ALL_TYPES)
    chat, teo = telegram.group("Forum", ben, forum=True, with_bot=False), telegram.person("Teo")
    chat.add_bot(ben, admin=True, start="code")
    chat.join(teo)
    first = chat.say(teo, "/help", topic=chat.open_topic(ben, "School"), forwarded_from=ben)
    chat.say(ben, "hi", reply_to=first, anonymous=True, document=File(b"x"))
    chat.say(ben, voice=b"x")
    chat.album(ben, [b"1", b"2"], {1: "dog"})
    chat.edit(first, "changed")
    chat.react(ben, first, "👍")
    chat.press(ben, first, data="x")
    chat.leave(teo)
    telegram.group("Old", ben, kind="group").migrate(ben)
    telegram.private(ben).remove_bot(ben)
    assert {bot_api_spec.value_problem(update, "Update") for update in telegram.unacknowledged} == {None}
    assert len(await bot.get_updates()) == len(telegram.unacknowledged) > 15


@needs_spec
async def test_calls_and_reactions_are_those_of_the_specification(bot, telegram, family):
    await violates(telegram, "unknown field", bot.send_message(family.id, "hi", api_kwargs={"colour": 1}))
    listed = bot_api_spec.spec()["types"]["ReactionTypeEmoji"]["fields"][1]["description"]
    assert set(listed.split('"')[1::2]) == REACTIONS


async def test_telegram_enforces_its_limits(bot, telegram, family, ben):
    wide = InlineKeyboardMarkup([[InlineKeyboardButton("x", callback_data="é" * 33)]])
    half = [MessageEntity("bold", 0, 1)]
    await violates(telegram, "too long", bot.send_message(family.id, "🐕" * 2049))
    await violates(telegram, "too long", bot.send_photo(family.id, b"png", caption="x" * 1025))
    await violates(telegram, "BUTTON_DATA", bot.send_message(family.id, "x", reply_markup=wide))
    await violates(telegram, "UTF-16", bot.send_message(family.id, "🐕", entities=half))
    await violates(telegram, "thread", bot.send_message(family.id, "x", message_thread_id=1))
    await violates(telegram, "REACTION", bot.set_message_reaction(family.id, family.say(ben, "x").id, "✅"))
    assert family.posts == []


@pytest.mark.parametrize(("gap", "allowed"), [(0, 4), (1, 20)])
async def test_a_flood_is_refused(bot, telegram, family, gap, allowed):
    for _ in range(allowed):
        await bot.send_message(family.id, "x")
        await asyncio.sleep(gap)
    await violates(telegram, "Too Many", bot.send_message(family.id, "x"))


async def test_changes_in_a_chat_are_errors_but_not_violations(bot, telegram, ben):
    old, forum = telegram.group("Old", ben, kind="group"), telegram.group("Forum", ben, forum=True)
    new, topic = old.migrate(ben), forum.open_topic(ben, "School")
    forum.delete_topic(topic)
    with pytest.raises(error.ChatMigrated, match=str(new.id)):
        await bot.send_message(old.id, "x")
    with pytest.raises(error.BadRequest, match="thread not found"):
        await bot.send_message(forum.id, "x", message_thread_id=topic)
    with pytest.raises(error.Forbidden):
        await bot.send_message(ben.id, "x")


async def test_a_file_can_be_downloaded(bot, family, ben):
    family.say(ben, photo=b"a dog")
    (update,) = await bot.get_updates()
    assert await (await update.message.photo[-1].get_file()).download_as_bytearray() == b"a dog"


async def test_only_a_dropped_response_leaves_its_message_behind(bot, telegram, family):
    telegram.fail("sendMessage", 502)
    telegram.hang("sendMessage")
    telegram.drop("sendMessage")
    for text in ("failed", "hung", "dropped"):
        with pytest.raises(error.NetworkError):
            await bot.send_message(family.id, text)
    async with telegram.down():
        await settle()
        with pytest.raises(error.NetworkError, match="ConnectError"):
            await bot.send_message(family.id, "refused")
    await bot.send_message(family.id, "fine")
    assert family.texts == ["dropped", "fine"]


async def test_a_fault_can_strike_at_a_rate(bot, telegram):
    telegram.fail("getMe", 500, rate=0.5)
    outcomes = [(await asyncio.gather(bot.get_me(), return_exceptions=True))[0] for _ in range(40)]
    assert 10 < sum(isinstance(outcome, Exception) for outcome in outcomes) < 30


async def test_tool_results_must_be_complete_and_come_first(claude, client):
    claude.script([call("a"), call("b")], "Done.")
    reply = await ask(client, user("go"))
    _, a, b = reply.content
    history = (user("go"), reply.to_param())
    await violates(claude, "without tool_result", ask(client, *history, user(result(a))))
    await violates(claude, "come first", ask(client, *history, user("also", result(a), result(b))))
    await violates(claude, "unexpected tool_use_id", ask(client, user(result(a))))
    await ask(client, *history, user(result(a), result(b), "also"))
    assert (claude.requests[-1].results, claude.requests[-1].latest) == (["done", "done"], "also")


async def test_thinking_is_bound_to_all_that_came_before(claude, client):
    claude.script(call("a"), "Done.")
    reply = await ask(client, user("go"), system="It is 10:00")
    rest = ({"role": "assistant", "content": reply.to_dict()["content"]}, user(result(reply.content[1])))
    await violates(claude, "signature", ask(client, user("go"), *rest, system="It is 10:01"))
    await violates(claude, "signature", ask(client, user("went"), *rest, system="It is 10:00"))
    assert (await ask(client, user("go"), *rest, system="It is 10:00")).content[1].text == "Done."


async def test_a_pending_server_tool_allows_no_text_after_the_results(claude, client):
    url = "https://example.org/shop"
    claude.script([search("shop"), call("a")], [found(url, "Shop"), cited("Until six.", url, "Shop")])
    reply = await ask(client, user("go"))
    history, done = (user("go"), reply.to_param()), result(reply.content[2])
    await violates(claude, "server tool", ask(client, *history, user(done, "also")))
    final = await ask(client, *history, user(done))
    assert final.content[2].citations[0].url == url
    assert final.usage.server_tool_use.web_search_requests == 1


async def test_only_a_paused_turn_may_end_with_the_assistant(claude, client):
    claude.script(Reply(search("shop"), stop="pause_turn"), "Done.")
    await violates(claude, "prefill", ask(client, user("go"), {"role": "assistant", "content": "{"}))
    paused = await ask(client, user("go"))
    assert (await ask(client, user("go"), paused.to_param())).stop_reason == "end_turn"


async def test_claude_enforces_the_rules_of_each_model(claude, client):
    marked = {"type": "text", "text": "x", "cache_control": {"type": "ephemeral"}}
    await violates(claude, "disabled", ask(client, user("go"), thinking={"type": "disabled"}))
    await violates(claude, "forced", ask(client, user("go"), tool_choice={"type": "any"}))
    await violates(claude, "non-whitespace", ask(client, user(" ")))
    await violates(claude, "maximum of 4", ask(client, user(*[marked] * 5)))
    await violates(claude, "no reply is scripted", ask(client, user("go")))
    assert "claude-haiku-5-5" in [model.id async for model in client.models.list()]
    with pytest.raises(anthropic.AuthenticationError):
        await client.with_options(api_key="wrong").models.retrieve("claude-haiku-5-5")


async def test_a_cached_prefix_lasts_five_minutes(claude, client):
    claude.respond = lambda request: "Hello."
    system = [{"type": "text", "text": "rule " * 800, "cache_control": {"type": "ephemeral"}}]
    reads = []
    for pause in (299, 301, 0):
        reads.append((await ask(client, user("go"), system=system)).usage.cache_read_input_tokens > 1000)
        await asyncio.sleep(pause)
    assert reads == [False, True, False]


async def test_the_judge_is_answered_while_a_reply_is_held(claude, client):
    claude.script(held := Reply("At last.", held=True))
    claude.script_judge({"yes": 0.9})
    turn = asyncio.create_task(ask(client, user("go")))
    await held.reached()
    output = {"format": {"type": "json_schema", "schema": {"type": "object", "additionalProperties": False}}}
    assert (await ask(client, user("?"), output_config=output)).content[-1].text == '{"yes": 0.9}'
    await asyncio.sleep(60)
    assert not turn.done()
    held.release()
    assert (await turn).content[-1].text == "At last."


async def test_the_sdk_waits_as_told_in_virtual_time(claude, client):
    claude.fail("messages", 429, retry_after=40)
    claude.script("Hello.")
    start = now()
    await ask(client.with_options(max_retries=1), user("go"))
    assert now() - start == timedelta(seconds=40)


async def test_jev_answers_by_script_and_can_be_held(jev, ask_jev):
    jev.respond = lambda asked: {"for_hoshi": 0.9} if "vet" in asked.text else {}
    hold = jev.hold()
    verdict = asyncio.create_task(ask_jev({"message": "book the vet"}))
    await asyncio.sleep(2)
    assert not verdict.done()
    hold.release()
    assert {name: a.noul for name, a in (await verdict).nouls.items()} == {"for_hoshi": 0.9, "intrudes": 0.02}


async def test_jev_can_answer_with_junk_or_in_part(jev, ask_jev):
    jev.script(Junk(), {"intrudes": None})
    with pytest.raises(typesafe_sdk.TypeSafeError):
        await ask_jev("hi")
    assert list((await ask_jev("hi")).nouls) == ["for_hoshi"]
