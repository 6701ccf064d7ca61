import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.pacing import Kind, classify

ACKNOWLEDGEMENTS = [
    *(
        "ok",
        "Thanks, Hoshi!",
        "thaaanks 🙏",
        "@hoshi_bot ok got it",
        "👍",
        "❤️",
        "👍🏽",
        "hahaha",
        "bye for now",
    ),
    *("vale, gracias", "hasta mañana", "obrigada!", "Danke schön", "d’accord", "grazie mille", "Спасибо!"),
    *("好的谢谢", "哈哈哈"),
]
LIGHT = [
    *("What a lovely day", "Hoshi, we had a great time at the beach!", "the cake was delicious, thanks"),
    *("Qué día tan bonito", "la paella estaba riquísima", "hoje o dia está lindo", "Das Essen war lecker"),
    *("c'était magnifique", "che bella giornata", "сегодня отличная погода", "今天天气真好"),
]
REQUESTS = [
    *("add milk", "book a table", "thanks, add eggs too", "ok do it", "ok?", "is it sunny", "Hoshi"),
    *("lovely day, plan a walk", "the cake was delicious save the recipe", "we had fun and bake more"),
    *("añade leche", "la paella estaba rica, guarda la receta", "compra pão", "Milch auf die Liste"),
    *("ajoute du lait", "aggiungi il latte", "добавь молоко", "把牛奶加到清单", "今天天气很好吗"),
    *("we're out of milk", "yes", "no", "sí", "", "...", "❓", "42", "おはよう"),
]


@pytest.mark.parametrize("text", ACKNOWLEDGEMENTS)
def test_thanks_sign_offs_and_lone_emoji_are_acknowledgements(text):
    assert classify(text) is Kind.ACKNOWLEDGEMENT


@pytest.mark.parametrize("text", LIGHT)
def test_a_pleasant_remark_is_light(text):
    assert classify(text) is Kind.LIGHT


@pytest.mark.parametrize("text", REQUESTS)
def test_requests_answers_and_the_unrecognised_need_an_answer(text):
    assert classify(text) is Kind.NEEDS_ANSWER


@pytest.mark.parametrize("text", ["my lovely dog died", "I had a terrible day", "😭", "it was not fun"])
def test_bad_news_is_never_put_off(text):
    assert classify(text) is Kind.NEEDS_ANSWER


def test_a_long_message_needs_an_answer_however_pleasant():
    assert classify("What a lovely day. " * 8) is Kind.NEEDS_ANSWER


@pytest.mark.parametrize(
    "text",
    [
        *("/stop", "stop", "🆘", "URGENT: where is the key?", "remind me to call mum", "train leaves at 6"),
        *("pick-up 17:30", "dentist 5pm", "in 10 minutes", "recuérdame la cita", "salimos a las 8"),
        *("preciso disso agora", "um 8 Uhr", "départ 18h30", "subito!", "срочно", "8点出发"),
    ],
)
def test_commands_stops_and_anything_time_bound_are_urgent(text):
    assert classify(text) is Kind.URGENT


def test_the_assistants_own_name_is_not_part_of_what_was_said():
    assert classify("thanks Momo", name="Momo") is Kind.ACKNOWLEDGEMENT
    assert classify("thanks Momo") is Kind.NEEDS_ANSWER


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(ACKNOWLEDGEMENTS + LIGHT) | st.text(), st.sampled_from(["?", ", feed the cat"]))
def test_a_question_or_an_order_after_anything_is_never_put_off(text, ending):
    assert classify(text + ending) in (Kind.NEEDS_ANSWER, Kind.URGENT)
