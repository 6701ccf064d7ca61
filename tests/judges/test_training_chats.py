"""The chats that the embedded judge learns from."""

import json

import pytest

from hoshi.judges.embedded.network import Kind
from tests.standins.process import CHECKOUT
from training.examples import family_chats, phrasing


def test_the_chats_cover_eight_languages_and_hold_no_message_of_the_gates_cases():
    chats = family_chats()
    cases = [line for path in CHECKOUT.glob("evals/gate*.jsonl") for line in path.read_bytes().splitlines()]
    judged = {phrasing(json.loads(case)["chat"][-1]["text"]) for case in cases} - {None}
    assert {each.language for each in chats} == {"en", "es", "pt", "de", "fr", "it", "ru", "zh"}
    assert len(judged) > 600
    assert [each.text for each in chats if phrasing(each.text) in judged] == []


def test_an_alternative_is_judged_but_is_no_context_for_the_next_line(tmp_path):
    rows = [
        "F Ana: find a taxi",
        "~ finding a taxi",
        "|S Ana: for six",
        "|- Ben: finally",
        "",
        "G Ben: thanks",
    ]
    (tmp_path / "en-a.txt").write_text("\n".join(rows))
    assert [
        (*each.kinds, each.busy, [line.text for line in each.lines]) for each in family_chats(tmp_path)
    ] == [
        (Kind.REQUEST, None, ["find a taxi"]),
        (Kind.STEER, "finding a taxi", ["find a taxi", "for six"]),
        (Kind.CHATTER, "finding a taxi", ["find a taxi", "finally"]),
        (Kind.GOOD_NEWS, None, ["thanks"]),
    ]


@pytest.mark.parametrize(("row", "cause"), [("S Ana: for six", "idle"), ("Ana: no label", "not a chat line")])
def test_a_bad_line_is_refused_with_its_place(tmp_path, row, cause):
    (tmp_path / "en-a.txt").write_text(f"- Ben: hello\n{row}")
    with pytest.raises(ValueError, match=f"en-a.txt:2: .*{cause}"):
        family_chats(tmp_path)
