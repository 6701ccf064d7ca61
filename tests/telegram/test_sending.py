"""What the channel sends, how fast, and what it says when a send fails."""

import asyncio
import logging
import traceback

import pytest

from hoshi.channels.telegram import TelegramChannel
from hoshi.core.chats import Media, MediaKind
from hoshi.core.errors import ChatMoved, NotSent, OutcomeUnknown, Problem, Rejected, SendError
from hoshi.core.events import Identity
from hoshi.core.ports import Standing
from hoshi.core.posts import Button, File, Post
from tests.standins.loop import now, settle
from tests.standins.telegram_rules import REACTIONS

HELLO = Post("hello")
BUTTONS = ((Button("Done", "done:1"), Button("Map", url="https://example.org")),)


@pytest.fixture
def send(channel):
    async def send(chat, post=HELLO, *, topic=0, reply_to=None):
        refs = []
        for part in channel.parts(chat.id, topic, post, reply_to):
            await channel.ready(chat.id)
            refs.append(await part())
        return refs

    return send


async def test_starting_waits_until_telegram_can_be_reached(telegram, channel):
    telegram.privacy = True
    async with telegram.down():
        starting = asyncio.create_task(channel.start())
        await asyncio.sleep(600)
        assert not starting.done()
    assert await starting == Identity(telegram.bot.id, "hoshi_bot", hears_groups=False)


async def test_a_bad_token_is_one_line_that_names_the_setting(telegram):
    wrong = TelegramChannel("1:mistyped", telegram.url)
    with pytest.raises(Problem, match=r"^[^\n]*TELEGRAM_BOT_TOKEN[^\n]*$") as caught:
        await wrong.start()
    await wrong.aclose()
    assert "mistyped" not in "".join(traceback.format_exception(caught.value))
    with pytest.raises(Problem, match="TELEGRAM_BOT_TOKEN"):
        TelegramChannel("1:two words", telegram.url)


async def test_only_the_markdown_of_a_post_is_parsed(send, family):
    await send(
        family, Post(title="🐕 *Churro*", markdown="**Vet** at [Paws](https://example.org)", text="_a_")
    )
    assert family.texts == ["🐕 *Churro*\nVet at Paws\n\n_a_"]
    assert (family.last.styled("bold"), family.last.styled("text_link")) == (["🐕 *Churro*", "Vet"], ["Paws"])
    assert not family.last.link_preview


async def test_a_long_answer_arrives_whole_and_in_order(send, family, ben):
    question = family.say(ben, "tell me everything")
    lines = [f"{n} 🐕 a_b <3 **bold** " + "word " * 12 for n in range(110)]
    markdown = "\n\n".join([*lines, "| day | who |\n|--|--|\n| Mon | Teo |", "**unclosed"])
    refs = await send(family, Post(markdown=markdown, buttons=BUTTONS), reply_to=question.id)
    whole = "".join(family.texts)
    assert whole.split()[: 110 * 17] == " ".join(lines).replace("**", "").split()
    assert "Mon | Teo" in family.last.styled("pre")[0]
    assert whole.endswith("**unclosed")
    assert refs == [post.id for post in family.posts]
    assert [post.reply_to for post in family.posts] == [question, None, None]
    assert [post.buttons for post in family.posts] == [[], [], ["Done", "Map"]]
    assert [post.silent for post in family.posts] == [False, True, True]


async def test_a_rejected_part_is_resent_as_plain_text_alone(send, telegram, family):
    telegram.fail("sendMessage", 400, "Bad Request: can't parse entities", when=lambda p: "two" in p["text"])
    await send(family, Post(markdown="\n\n".join(f"**{n}** " + "x" * 3000 for n in ("one", "two", "three"))))
    assert [post.text.split()[0] for post in family.posts] == ["one", "two", "three"]
    assert [post.styled("bold") for post in family.posts] == [["one"], [], ["three"]]


async def test_a_reply_stays_in_its_topic_when_the_question_is_gone(send, channel, forum, ben):
    school = forum.open_topic(ben, "School")
    forum.delete(question := forum.say(ben, "when?", topic=school))
    await channel.typing(forum.id, school)
    await send(forum, topic=school, reply_to=question.id)
    assert forum.last.topic == forum.typed[0][1] == school


async def test_a_deleted_topic_falls_back_to_general(send, forum, ben):
    forum.delete_topic(school := forum.open_topic(ben, "School"))
    await send(forum, Post(title="Reminder"), topic=school)
    assert (forum.last.topic, forum.last.styled("bold")) == (None, ["Reminder"])


async def test_a_file_carries_its_text_as_a_caption_when_that_fits(send, family):
    await send(family, Post("The week", file=File("week.png", b"png"), silent=True))
    await send(family, Post("x" * 1025, file=File("plans.ics", b"ics")))
    chart, calendar, text = family.posts
    assert ("photo" in chart.fields, chart.text, chart.silent) == (True, "The week", True)
    assert ("document" in calendar.fields, calendar.file.filename) == (True, "plans.ics")
    assert len(text.text) == 1025


@pytest.mark.parametrize(
    ("status", "error"),
    [
        *((status, NotSent) for status in (401, 429, 500, 502, 503)),
        (504, OutcomeUnknown),
        *((status, Rejected) for status in (400, 403, 413)),
    ],
)
async def test_an_error_says_whether_trying_again_is_safe(send, telegram, family, status, error):
    telegram.fail("sendMessage", status)
    with pytest.raises(error):
        await send(family)
    assert len(telegram.called("sendMessage")) == 1


async def test_a_refused_connection_is_not_sent(send, telegram, family):
    async with telegram.down():
        await settle()
        with pytest.raises(NotSent):
            await send(family)


@pytest.mark.parametrize("fault", ["drop", "hang"])
async def test_a_lost_response_is_unknown_and_is_not_repeated(send, telegram, family, fault):
    getattr(telegram, fault)("sendMessage")
    with pytest.raises(OutcomeUnknown):
        await send(family, Post(title="hello"))
    assert len(telegram.called("sendMessage")) == 1


async def test_a_send_to_an_upgraded_group_names_the_new_one(send, telegram, ben):
    old = telegram.group("Family", ben, kind="group")
    new = old.migrate(ben, announce=False)
    with pytest.raises(ChatMoved) as moved:
        await send(old)
    assert moved.value.address == new.id


async def test_the_token_is_in_no_error_and_no_log(telegram, family, caplog):
    caplog.set_level(logging.DEBUG)
    channel = TelegramChannel(telegram.token, telegram.url)
    telegram.fail("sendChatAction", 502, f"Bad gateway for /bot{telegram.token}/sendChatAction")
    with pytest.raises(SendError) as caught:
        await channel.typing(family.id, 0)
    await channel.aclose()
    assert telegram.token not in caplog.text + "".join(traceback.format_exception(caught.value))


async def test_when_told_to_wait_only_that_chat_does(send, telegram, family, ben):
    telegram.fail("sendMessage", 429, retry_after=7)
    with pytest.raises(NotSent) as caught:
        await send(family)
    await asyncio.gather(send(family), send(private := telegram.private(ben)))
    assert caught.value.retry_after == family.last.at - private.last.at == 7


async def test_three_go_at_once_then_one_a_second_and_twenty_a_minute(send, family):
    await asyncio.gather(*(send(family) for _ in range(45)))
    times = [post.at for post in family.posts]
    assert times[:5] == [0, 0, 0, 1, 2]
    assert times[19] < 20 < 60 <= times[20] < 65


async def test_many_chats_share_the_overall_limit(send, telegram):
    chats = [telegram.private(telegram.person("Cousin")) for _ in range(35)]
    await asyncio.gather(*map(send, chats))
    assert sum(chat.last.at == 0 for chat in chats) == 30


async def test_typing_and_reactions_never_delay_a_send(send, channel, telegram, family, ben):
    start, message = now(), family.say(ben, "hi")
    for _ in range(25):
        await channel.typing(family.id, 0)
        await channel.react(family.id, message.id, "👀")
    telegram.fail("sendChatAction", 429, retry_after=30)
    with pytest.raises(NotSent):
        await channel.typing(family.id, 0)
    telegram.hang("sendChatAction")
    hung = asyncio.create_task(channel.typing(family.id, 0))
    await send(family)
    assert now() == start
    hung.cancel()


async def test_only_telegrams_own_reactions_are_sent(channel, family, ben):
    message = family.say(ben, "hi")
    for emoji in [*REACTIONS, "❤\ufe0f"]:
        await channel.react(family.id, message.id, emoji)
    with pytest.raises(Rejected):
        await channel.react(family.id, message.id, "✅")
    assert message.reactions == ["❤"]
    await channel.react(family.id, message.id, None)
    assert message.reactions == []


@pytest.mark.parametrize("file", [None, File("week.png", b"png")])
async def test_edits_and_deletes_can_be_repeated(send, channel, family, file):
    (ref,) = await send(family, Post("Pill", file=file))
    for _ in range(2):
        await channel.edit(family.id, ref, Post(title="Done by Ben", buttons=BUTTONS))
    assert (family.last.styled("bold"), family.last.buttons) == (["Done by Ben"], ["Done", "Map"])
    assert not family.last.link_preview
    for _ in range(2):
        await channel.set_buttons(family.id, ref, ())
    assert family.last.buttons == []
    for _ in range(2):
        await channel.delete(family.id, ref)
    assert family.posts == []


async def test_an_edit_is_refused_rather_than_cut_short(send, channel, family):
    (ref,) = await send(family)
    with pytest.raises(Rejected):
        await channel.edit(family.id, ref, Post("x" * 5000))
    assert family.texts == ["hello"]


async def test_a_long_toast_is_shortened(send, channel, family, ben):
    await send(family, Post("Pill", buttons=BUTTONS))
    press = family.press(ben, family.last, "Done")
    await channel.answer_press(press.id, "x" * 300)
    assert press.toast == "x" * 199 + "…"


async def test_a_file_over_the_limit_is_refused_without_a_call(channel, telegram, family, ben):
    voice = family.say(ben, voice=b"ogg").fields["voice"]["file_id"]
    assert await channel.download(Media(MediaKind.VOICE, voice)) == b"ogg"
    with pytest.raises(Rejected):
        await channel.download(Media(MediaKind.VOICE, voice, size=21_000_000))
    assert len(telegram.called("getFile")) == 1


async def test_standing_tells_admins_members_and_strangers_apart(channel, telegram, family, ben, marisol):
    people = (ben.id, family.id, marisol.id, telegram.person("Stranger").id, 99)
    standings = [await channel.standing(family.id, person) for person in people]
    assert standings == [Standing.ADMIN] * 2 + [Standing.MEMBER] + [Standing.ABSENT] * 2
    telegram.fail("getChatMember", 500)
    with pytest.raises(NotSent):
        await channel.standing(family.id, marisol.id)


async def test_leaving_twice_is_no_error(channel, family):
    await channel.leave(family.id)
    await channel.leave(family.id)
    assert not family.has_bot


async def test_the_first_menu_is_the_default(channel, telegram):
    await channel.set_menu({"en": {"help": "Help"}, "es": {"help": "Ayuda"}})
    assert telegram.commands == {("default", ""): {"help": "Help"}, ("default", "es"): {"help": "Ayuda"}}
