"""The rules that read words: addresses, cues, languages and drafts."""

import pytest

from hoshi.gate.address import Address, Cue
from hoshi.gate.claims import Claim, claims, without_claims
from hoshi.gate.draft import is_blank, narrates_silence
from hoshi.gate.text import language_of

hoshi = Address("Hoshi", "hoshi_bot")


@pytest.mark.parametrize(
    "text",
    ["Hoshi, milk", "HOSHI: milk", "hey hoshi add milk", "¿Hoshi, qué hora es?", "ok Hoshi, go",
     "Hoshi，加牛奶", "Hoshi - milk", "what time is it, Hoshi?", "thanks, hoshi 🙏", "Hoshi!", "@Hoshi milk"],
)  # fmt: skip
def test_the_name_as_a_plain_address_is_direct(text):
    assert hoshi.addressed(text)


@pytest.mark.parametrize(
    "text",
    ["Hoshi already did it", "ask Hoshi", "hey Hoshi's list is long", "Hoshino, hello", "ok hoshi was wrong",
     "did you see, Hoshi got it right", "we love hoshi!", "hey hoshiko"],
)  # fmt: skip
def test_any_other_use_of_the_name_goes_to_the_judge(text):
    assert not hoshi.addressed(text)


def test_a_mention_is_the_whole_username():
    texts = ["so @Hoshi_Bot?", "@hoshi_bot2 hi", "me@hoshi_bot.org", "medium.com/@hoshi_bot"]
    assert [hoshi.mentioned(text) for text in texts] == [True, False, False, False]


def test_only_a_transcript_may_mishear_the_name():
    assert hoshi.addressed("Oshi recuérdame el pan", spoken=True)
    assert not hoshi.addressed("Oshi, recuérdame el pan") and not hoshi.addressed("Josh, come", spoken=True)


def test_the_name_can_be_changed():
    assert Address("Mía R2").addressed("mia r2, hola") and not Address("Mía R2").addressed("Hoshi, hola")


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Hoshi?", Cue.SUMMON),
        ("@hoshi_bot", Cue.SUMMON),
        ("Hoshi, stop please", Cue.STOP),
        ("¡Para, Hoshi!", Cue.STOP),
        ("Hoshi, shhhh", Cue.HUSH),
        ("Cállate un rato", Cue.HUSH),
        ("Hoshi 🤫", Cue.HUSH),
        ("not you, Hoshi", Cue.NOT_YOU),
        ("I wasn't talking to you", Cue.NOT_YOU),
        ("no era para ti", Cue.NOT_YOU),
        ("How's it going?", Cue.PROGRESS),
        ("Hoshi, para mañana compra pan", None),
        ("Hoshi, stop the pill reminder", None),
        ("Hoshi, where is the bus stop", None),
        ("Hoshi, never mind", None),
        ("Hoshi 🍕", None),
        ("?", None),
    ],
)
def test_only_a_whole_message_is_a_cue(text, cue):
    assert hoshi.cue(text) is cue


@pytest.mark.parametrize(
    ("text", "language"),
    [("what is for dinner", "en"), ("¿qué hay de cena?", "es"), ("ok", None), ("jaja", None), ("no", None),
     ("Wo ist der Hund?", None), ("la voiture de Paul est en panne", None),
     ("está na mesa de jantar, não está?", None)],
)  # fmt: skip
def test_a_language_is_told_only_when_it_is_plain(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "draft", ["", " … ", "NO_REPLY", "[no response]", "*stays silent*", "(me quedo callada)"]
)
def test_markers_are_blank(draft):
    assert is_blank(draft) and narrates_silence(draft)


@pytest.mark.parametrize(
    "draft",
    [
        "9",
        "👍",
        "No.",
        "The bus stopped at Elm.",
        "**Nada** means nothing.",
        "*Silent Night*",
        "**A Quiet Place**",
        "**Friday:** nothing (you are free)",
    ],
)
def test_short_answers_are_not_silence(draft):
    assert not is_blank(draft) and not narrates_silence(draft)


@pytest.mark.parametrize(
    ("draft", "claim"),
    [
        ("Sure, I’ll remind you at 5.", Claim.REMINDER),
        ("No problem, I'll remind you.", Claim.REMINDER),
        ("Reminder set!", Claim.REMINDER),
        ("Sí, te aviso el viernes.", Claim.REMINDER),
        ("I'll let you know on Friday.", Claim.REMINDER),
        ("Sure thing, added milk.", Claim.ADDED),
        ("Si me das la hora, te aviso.", None),
        ("Scheduled for 7pm at the park.", None),
        ("Cancelled, according to the school.", None),
        ("Vale, te lo recuerdo mañana.", Claim.REMINDER),
        ("Done. Added milk.", Claim.ADDED),
        ("Ya lo he añadido a la lista.", Claim.ADDED),
        ("Apuntado.", Claim.ADDED),
        ("I've moved it to six.", Claim.CHANGED),
        ("Recordatorio cancelado.", Claim.CHANGED),
        ("Shall I remind you?", None),
        ("If you give me a time, I'll remind you.", None),
        ("Tell me when and I'll remind you.", None),
        ("Dime la hora y te aviso.", None),
        ("I haven't added it.", None),
        ("No hay ningún recordatorio programado.", None),
        ("The match was cancelled.", None),
        ("Cancelled flights are refunded in full.", None),
        ("Scheduled departure is 14:05.", None),
        ('In Spanish: "te aviso el viernes".', None),
    ],
)
def test_only_hoshis_own_doing_is_a_claim(draft, claim):
    assert claims(draft) == ({claim} if claim else set())


def test_what_was_asked_decides_whether_words_are_a_claim():
    assert claims("Done!", "remind me to call at 5") and not claims("Done!", "count to three")
    assert not claims("Te aviso cuando llegue.", "translate: I'll let you know when I arrive")


def test_a_draft_keeps_all_but_its_claims():
    assert without_claims("It opens at 9. I'll remind you at 8.", "") == "It opens at 9."
