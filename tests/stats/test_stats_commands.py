import json
from datetime import timedelta

from typer.testing import CliRunner

from hoshi.cli import app
from hoshi.core.chats import Chat
from hoshi.core.decisions import Action
from hoshi.core.errors import Problem


def hoshi(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def decisions(*arguments):
    return json.loads(hoshi("stats", "--json", *arguments).stdout)["decisions"]


def refusal(*arguments):
    problem = hoshi(*arguments).exception
    assert isinstance(problem, Problem)
    return str(problem)


def test_with_no_database_the_counts_are_zero_and_none_is_made(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOSHI_HOME", str(tmp_path / "home"))
    assert decisions() == {"ignore": 0, "steer": 0, "new_turn": 0}
    assert "no messages" in hoshi("stats").stdout
    assert "Nothing is labelled" in refusal("labels", "labels.jsonl")
    assert list(tmp_path.iterdir()) == []


def test_all_groups_count_and_private_chats_only_when_there_is_none(running_log):
    log, chats = running_log, running_log.store.chats
    cousins = chats.add(Chat(address=-2, title="Cousins", approved=True))
    log.decide()
    log.decide(Action.STEER, chat=cousins)
    log.decide(Action.NEW_TURN, chat=log.house.private_chat(5))
    assert decisions() == {"ignore": 1, "steer": 1, "new_turn": 0}
    assert decisions("--chat", "cousins") == {"ignore": 0, "steer": 1, "new_turn": 0}
    assert "'Familia' (-1)" in refusal("stats", "--chat", "Work")
    for group in chats.groups():
        chats.update(group, approved=False)
    assert decisions() == {"ignore": 0, "steer": 0, "new_turn": 1}


def test_it_reads_while_the_bot_is_writing(running_log):
    running_log.decide()
    with running_log.store.atomic():
        running_log.decide()
        assert decisions()["ignore"] == 1


def test_the_chart_goes_to_a_file_and_leaves_the_json_alone(running_log, tmp_path):
    running_log.decide()
    assert decisions("--chart", "week.SVG")["ignore"] == 1
    assert "1 message" in (tmp_path / "week.SVG").read_text(encoding="utf-8")
    assert ".png" in refusal("stats", "--chart", "week.txt")


def test_labels_become_eval_cases_with_their_context(running_log, tmp_path):
    log = running_log
    old = log.decide(ago=timedelta(days=1), said={"name": "Ben", "text": "trip?"})
    for number in range(14):
        log.decide(said={"text": f"chatter {number}"})
    said = {"text": "sí\u2028a las 10", "reply_to": old.id}
    labelled = log.decide(said=said, busy="the trip", label=Action.STEER)
    log.decide(said={"text": "later"})

    assert hoshi("labels", "labels.jsonl").exit_code == 0
    (line,) = (tmp_path / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(line) == {
        "id": str(labelled.id),
        "chat": [
            {"from": "Ben", "text": "trip?"},
            *({"from": "Ana", "text": f"chatter {number}"} for number in range(2, 14)),
            {"from": "Ana", "text": "sí\u2028a las 10", "reply_to": 0},
        ],
        "busy": "the trip",
        "want": "steer",
    }
    judged = json.loads(hoshi("eval", "labels.jsonl", "--judge", "local", "--json").stdout)
    assert [case["id"] for case in judged["cases"]] == [str(labelled.id)]
    assert "cannot be written" in refusal("labels", tmp_path / "missing" / "labels.jsonl")
