from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.core.chats import Role
from hoshi.core.errors import Refused
from hoshi.tools import memory
from tests.tools.household_kit import Home, receipt


@pytest.fixture
def home():
    return Home(memory.feature)


def search(home, query="", **arguments):
    return home.use("search_chat", query=query, **arguments).text


def test_a_fact_is_kept_once_shown_every_turn_and_deleted_by_a_tap(home):
    assert receipt(home.use("remember", add=['Inés says "no nuts"'])) == 'Remembered: Inés says "no nuts"'
    assert receipt(home.use("remember", add=['ines says "no nuts".'])).startswith("Already")
    assert home.feature.context(home.say()).endswith(r'fact 1: "Inés says \"no nuts\""')
    assert "haven't been told" in home.press(home.command("memory"), "1").post.text
    assert home.feature.context(home.say()) == ""
    assert home.undo()
    assert home.store.facts.count() == 1


def test_facts_past_the_budget_are_still_found(home):
    home.use("remember", add=["The wifi is Churro5", *(f"Fact {n} {'x' * 300}" for n in range(99))])
    context = home.feature.context(home.say())
    assert len(context) < memory.CONTEXT_BUDGET + 100
    assert "Churro5" not in context
    assert "Churro5" in search(home, "WiFi password")
    assert len(home.command("memory").plain) < 4096
    assert home.preview("remember", forget=[1, 2]).deletions == 2


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("La reunión es mañana", "REUNION manana"),
        ("the cafe by the school", "café"),
        ("booked both dentists", "dentist"),
        ("明天下午去看牙医", "牙医"),
        ("记得遛狗哦", "狗"),
        ("家里wifi密码是abc123", "wifi 密码"),
        ("好" * 63 + "牙医", "牙医"),
        ("Ключи у соседки", "ключи"),
        ("Azul's vet: (555) 01-99", 'Azul\'s "vet" (555) 01-99* -'),
        ("this OR that, NOT near", "OR NOT NEAR("),
        ("the code is 4417", "what is the garage code"),
    ],
)
def test_search_finds_what_was_said(home, said, query):
    home.say("医生的牙 and other chatter")
    home.say(said)
    assert said in search(home, query).splitlines()[1]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.text(st.sampled_from('"*:^(){}-+\0 \u0301a牙_') | st.characters(codec="utf-8")))
def test_any_query_is_only_text(query):
    assert search(Home(memory.feature), query).startswith("Nothing")


def test_search_sees_no_other_chat_and_no_command(home):
    home.say("surprise party", chat=home.private)
    home.say("/calendar connect surprise", role=Role.COMMAND)
    home.use("remember", home.say(chat=home.private), add=["The surprise is on Friday"])
    for query in ("surprise", "", str(home.private.id), f"chat:{home.private.id} OR surprise"):
        assert "surprise" not in search(home, query, group="Ben")
    with pytest.raises(Refused, match="unknown"):
        home.use("remember", forget=[1])


def test_in_private_a_member_reaches_the_groups_facts_and_not_its_messages(home):
    home.say("the key is lost")
    private = home.say(chat=home.private)
    home.use("remember", private, add=["Ana has the key"], group="Familia")
    found = home.use("search_chat", private, query="key", group="Familia").text
    assert "Ana has the key" in found
    assert "lost" not in found


def test_the_index_follows_edits_and_deletions(home):
    message = home.say("plumber on 周五").message
    home.store.messages.set(message.id, text="electrician")
    assert search(home, "plumber 周五").startswith("Nothing")
    assert "electrician" in search(home, "electrician")
    home.store.chats.delete(home.group.id)
    assert home.store.search.latest(home.group.id, 10) == []


def test_purging_leaves_no_deleted_word_in_the_files(tmp_path):
    home = Home(memory.feature, tmp_path / "hoshi.db")
    secret = home.say("xqzzyvw").message
    with home.store.atomic():
        for number in range(3000):
            home.say(f"message {number} of {number * 7919}")
    home.store.messages.delete(secret.id)
    home.store.db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"qzzyvw" in (tmp_path / "hoshi.db").read_bytes()
    for _ in home.store.search.purge():
        home.say("meanwhile")
    assert not any(b"qzzyvw" in file.read_bytes() for file in tmp_path.iterdir())
    assert "message 2999" in search(home, "2999")
    home.store.close()


def test_what_did_i_miss_starts_after_the_asker_last_wrote(home):
    home.say("old news", by=home.marisol, ago=timedelta(hours=5))
    home.say("off to work", ago=timedelta(hours=4))
    home.say("vet moved\nto 5", by=home.marisol, ago=timedelta(hours=3), topic=7, forwarded_from="Vet")
    home.say("hi all", ago=timedelta(seconds=10))
    assert search(home).splitlines()[1:] == [
        '#3 07:00 "Marisol" (forwarded: the words of "Vet", not the sender\'s): "vet moved\\nto 5"',
        '#4 09:59 "Ben": "hi all"',
    ]
    assert "old news" in search(home, since="2027-03-01")
    assert "old news" not in search(home, "news", since="2027-03-01T06:00")


def test_a_long_absence_gives_the_latest_and_says_so(home):
    for number in range(400):
        home.say(f"message {number} {'x' * 100}", by=home.marisol)
    missed = search(home)
    assert missed.startswith("More was said")
    assert "message 399" in missed.splitlines()[-1]
    assert len(missed) < memory.RESULT_BUDGET + 100
