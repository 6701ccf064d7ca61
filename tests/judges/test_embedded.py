"""The shipped model and the code around it. Quality is measured by `training.report`, not here."""

from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from itertools import compress

import numpy as np
import pytest

from hoshi.core.chats import Message, Role
from hoshi.core.decisions import Correction, Scene
from hoshi.judges.embedded import EmbeddedJudge
from hoshi.judges.embedded.features import describe
from hoshi.judges.embedded.judge import LEXICON_FILE, MODEL_FOLDER
from hoshi.judges.embedded.lexicon import Lexicon
from hoshi.judges.embedded.spelling import NAME, resembles, words

NOW = datetime(2026, 3, 2, 18, tzinfo=UTC)


@pytest.fixture(scope="module")
def judge():
    return EmbeddedJudge()


def scene(*lines, name="Hoshi", ago=timedelta(seconds=5), **details):
    """Lines are "Speaker: text", and the last one is judged."""
    *earlier, message = (
        Message(role=Role.HOSHI if speaker == name else Role.PERSON, name=speaker, text=text, at=NOW - ago)
        for speaker, _, text in (line.partition(": ") for line in lines)
    )
    return Scene(name=name, earlier=tuple(earlier), message=replace(message, at=NOW), **details)


async def test_a_verdict_costs_nothing(judge):
    asked = scene("Ana: remind me to water the ferns at 8")
    verdict = await judge.judge(asked)
    assert (judge.name, verdict.usage, verdict.answers) == ("local", None, judge.answer(asked))


@pytest.mark.parametrize(
    ("for_hoshi", "for_a_person"),
    [
        ("remind me to water the ferns at 8", "are you bringing the ferns on sunday?"),
        ("recuérdame regar los helechos a las 8", "mamá ya llegaste a casa?"),
        ("me lembra de regar as plantas às 8", "mãe você já chegou em casa?"),
        ("erinnere mich um 8 ans Blumengießen", "Mama bist du schon zuhause?"),
        ("rappelle-moi d'arroser les plantes à 8h", "maman t'es bien rentrée ?"),
        ("ricordami di annaffiare le piante alle 8", "mamma sei già a casa?"),
        ("напомни в 8 полить цветы", "мам ты уже дома?"),
        ("八点提醒我浇花", "妈你到家了吗"),
    ],
)
def test_a_request_is_told_from_a_question_to_a_person(judge, for_hoshi, for_a_person):
    assert judge.answer(scene(f"Ana: {for_hoshi}")).for_hoshi >= 0.5
    assert judge.answer(scene(f"Ana: {for_a_person}")).for_hoshi < 0.5


def test_a_short_answer_belongs_to_whoever_asked(judge):
    to_hoshi = scene("Ana: remind me about the ferns", "Hoshi: At what time?", "Ana: around 6")
    to_ben = scene("Ben: what time are you back?", "Ana: around 6")
    assert judge.answer(to_hoshi).for_hoshi >= 0.5 > judge.answer(to_ben).for_hoshi


def test_what_hoshi_said_long_ago_counts_for_less(judge):
    lines = ("Ana: weather tomorrow", "Hoshi: Dry, 18°C.", "Ana: and friday?")
    assert (
        judge.answer(scene(*lines, ago=timedelta(hours=9))).for_hoshi < judge.answer(scene(*lines)).for_hoshi
    )


def test_same_plan_is_answered_only_while_busy(judge):
    job = "find a campsite near the lakes for june"
    steer = judge.answer(scene(f"Ana: {job}", "Ana: actually make it july", busy=job))
    errand = judge.answer(scene(f"Ana: {job}", "Ben: remind me to call the bank at 4", busy=job))
    assert steer.same_plan >= 0.5 > errand.same_plan
    assert judge.answer(scene("Ana: actually make it july")).same_plan is None


def test_only_a_question_that_an_assistant_could_answer_invites_help(judge):
    fact = judge.answer(scene("Ana: does anyone know what time the library closes?"))
    favour = judge.answer(scene("Ana: has anyone seen my scarf?"))
    assert min(fact.open_request, favour.open_request) >= 0.5
    assert fact.can_help >= 0.5 > favour.can_help


def test_good_news_is_told_from_grief(judge):
    assert judge.answer(scene("Ana: I passed my exam!! 🎉")).good_news >= 0.8
    grief = judge.answer(scene("Ana: I'm so sorry, I miss him too"))
    assert grief.intrudes >= 0.5 > grief.good_news


def test_case_accents_and_the_kind_of_stop_change_nothing(judge):
    assert judge.answer(scene("Ana: Añade café, por favor.")) == judge.answer(
        scene("Ana: ANADE CAFE... POR FAVOR!!")
    )


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("ok... so; what?!", "ok , so , what ?"),
        ("note: 1,250.50 at 7:30.", "note , 0 at 0:0"),
        ("好的，小星。", "好的 , §"),
    ],
)
def test_punctuation_is_a_pause_only_between_clauses(text, read):
    assert words(text, "Hoshi") == read.split()


@pytest.mark.parametrize(
    ("speaker", "text", "marked"),
    [
        ("Ben Ode", "look it up ben", "ben"),
        ("王小明", "王小明查一下", "王小明"),
        ("Ana", "look it up ana", ""),
    ],
)
def test_the_words_that_name_someone_else_in_the_chat_are_marked(speaker, text, marked):
    features = describe(scene(f"{speaker}: hi", f"Ana: {text}"), Lexicon(MODEL_FOLDER / LEXICON_FILE))
    assert "".join(compress(features.text.words, features.named)) == marked


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Hoshi", "hosih"),
        ("Hoshi", "Хоши"),
        ("Hoshi", "小星"),
        ("Jeeves", "jeevs"),
        ("Mr Bot", "mr bot"),
        ("豆豆", "豆豆"),
    ],
)
def test_any_name_and_its_near_spellings_read_as_the_name(judge, name, written):
    expected = judge.answer(scene("Ana: can hoshi find us a taxi"))
    assert judge.answer(scene(f"Ana: can {written} find us a taxi", name=name)) == expected


def test_ordinary_words_are_not_taken_for_the_name(judge):
    assert NAME not in words("星期五 hoshigaki", "Hoshi")
    assert not resembles("house", "Hoshi")
    assert judge.answer(scene("Ana: deja una nota", name="Nova")) == judge.answer(scene("Ana: deja una nota"))


@pytest.mark.parametrize(
    ("text", "for_hoshi"),
    [("remind me to water the ferns at 8", False), ("the ferns look thirsty to me", True)],
)
def test_a_correction_sways_nearly_the_same_message_and_no_other(judge, text, for_hoshi):
    corrections = (Correction(text, for_hoshi),)
    again, other = scene(f"Ben: {text.upper()} ok"), scene("Ben: remind me to book the vet")
    assert (judge.answer(again).for_hoshi >= 0.5) is not for_hoshi
    assert (judge.answer(replace(again, corrections=corrections)).for_hoshi >= 0.5) is for_hoshi
    assert judge.answer(replace(other, corrections=corrections)) == judge.answer(other)


def test_a_correction_without_words_sways_nothing(judge):
    wordless = scene("Ben: ...")
    assert judge.answer(replace(wordless, corrections=(Correction("!", True),))) == judge.answer(wordless)


@pytest.mark.parametrize(
    "text", ["", "…", "🦔", "שלום לכולם", "word " * 5000, "好" * 4096, "x" * 4096], ids=len
)
def test_any_text_gets_probabilities(judge, text):
    answers = judge.answer(scene(f"Hoshi: {text}", f"🙂: {text}", f"Ana: {text}", busy=text))
    assert all(0 <= each <= 1 for each in astuple(answers))


def test_the_model_is_plain_arrays_under_ten_megabytes():
    files = list(MODEL_FOLDER.glob("*.npz"))
    assert 0 < sum(file.stat().st_size for file in files) <= 10_000_000
    for file in files:
        with np.load(file, allow_pickle=False) as arrays:
            assert all(np.isfinite(arrays[name]).all() for name in arrays.files)


def test_a_forward_is_no_request_unless_hoshi_was_waiting_for_one(judge):
    def forwarded(*lines):
        said = scene(*lines, "Ana: remind me to water the ferns at 8")
        return judge.answer(replace(said, message=replace(said.message, forwarded_from="Gran"))).for_hoshi

    assert forwarded() < 0.5 <= forwarded("Hoshi: What did Gran ask for?")
