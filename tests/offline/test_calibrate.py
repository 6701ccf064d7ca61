import json
import math
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
import typer
from typer.testing import CliRunner

from hoshi.cli import calibrate as command
from hoshi.core.chats import Chat
from hoshi.core.errors import Problem
from hoshi.offline.calibrate import calibrate
from hoshi.offline.calibrate.measure import exchanges, find_person
from hoshi.offline.export import Export, ExportedMessage
from hoshi.pacing import Rhythm
from hoshi.store import Store

INSTANT = (1, 0, 0)
GAP_RANGES = ((2, 59), (61, 599), (601, 43_200))
JUNE = datetime(2026, 6, 1, tzinfo=UTC)


def said(seconds, sender="Ben", sender_id=2, start=JUNE):
    return ExportedMessage(1, start + timedelta(seconds=seconds), sender_id, sender, "hello")


def month(number, replies, bands, block_sizes=(1, 2, 3, 5), seed=0):
    """Month `number` of 2026 (0 is the December before), in which Ana replies in exactly these shares."""
    rng = random.Random(f"{seed} {number}")
    start = datetime(2026 + (number - 1) // 12, (number - 1) % 12 + 1, 1, tzinfo=UTC)
    ranges = [
        span for span, share in zip(GAP_RANGES, bands, strict=True) for _ in range(round(share * replies))
    ]
    rng.shuffle(ranges)
    clock, messages = 0, []
    for low, high in ranges:
        for _ in range(rng.choice(block_sizes)):
            clock += rng.randint(3, 60)
            messages.append(said(clock, start=start))
        clock += int(math.exp(rng.uniform(math.log(low), math.log(high))))
        for _ in range(rng.choice((1, 1, 2, 3))):
            messages.append(said(clock, "Ana Ruiz", 1, start))
            clock += 5
        clock += rng.randint(30, 600)
    assert clock < 28 * 86_400
    return messages


def family(*months):
    return Export("Family", "private_group", 5, tuple(message for each in months for message in each))


@pytest.mark.parametrize(
    ("bands", "block_sizes"),
    [
        ((0.55, 0.35, 0.10), (1, 2, 3, 5)),
        ((0.55, 0.35, 0.10), (1,)),
        ((0.90, 0.10, 0.00), (1, 2)),
        ((0.30, 0.65, 0.05), (1, 2, 3)),
        ((0.50, 0.20, 0.30), (2, 4, 6)),
    ],
)
def test_after_a_year_of_instant_replies_the_fit_is_within_two_points_of_the_latest_month(bands, block_sizes):
    year = [month(number, 400, INSTANT) for number in range(-6, 6)]
    result = calibrate(family(*year, month(6, 340, bands, block_sizes)), "Ana")
    assert result.measured == pytest.approx(bands)
    assert result.after.bands == pytest.approx(bands, abs=0.02)
    assert result.before.bands != pytest.approx(bands, abs=0.02)
    assert [each.bands.under_1m for each in result.months] == pytest.approx([1] * 12 + [bands[0]])


def test_a_thin_month_reaches_back_for_a_hundred_replies_and_no_further():
    result = calibrate(family(month(5, 900, INSTANT), month(6, 60, (0, 1, 0), (1,))), "Ana")
    assert len(result.recent) == 100
    assert result.measured == (0.4, 0.6, 0)


def test_someone_who_is_never_very_late_never_ignores():
    result = calibrate(family(month(6, 100, INSTANT, (1,))), "Ana")
    assert result.rhythm == Rhythm(delay=0, revisit=0, skip=0)
    assert result.after.unanswered == 0 < result.before.unanswered


def test_the_words_make_no_difference_and_a_run_repeats():
    messages = month(6, 100, (0.6, 0.3, 0.1), (1,))
    reworded = [replace(each, text="urgent?") for each in messages]
    assert calibrate(family(messages), "Ana") == calibrate(family(reworded), "Ana")


def test_a_gap_runs_from_the_end_of_the_others_block_to_the_first_reply():
    bot = replace(said(95, "Bot", 9), from_bot=True)
    ana, renamed = said(100, "Ana", 1), said(110, "Mum", 1)
    export = family([said(0, "Ana", 1), said(10), said(30, "Cai", 3), bot, renamed, ana, said(900)])
    (only,) = exchanges(export.messages, find_person(export, "mum"))
    assert (len(only.block), only.gap, only.reply_messages) == (2, 70, 2)


def test_too_little_data_is_refused():
    with pytest.raises(Problem, match="needs 100 replies, and 'Ana Ruiz' has 99"):
        calibrate(family(month(6, 99, INSTANT)), "Ana")


def test_an_unclear_name_is_refused_with_the_choices():
    export = family([said(0, "Ana Ruiz", 1), said(1, "Ana Gil", 3)])
    with pytest.raises(Problem, match=r"'Ana Ruiz' \(id 1\), 'Ana Gil' \(id 3\)"):
        find_person(export, "ana")
    with pytest.raises(Problem, match=r"Nobody called 'Zoe'.*'Ana Ruiz', 'Ana Gil'"):
        find_person(export, "Zoe")
    assert find_person(export, "3") == find_person(export, "ana gil")


def test_the_exact_spelling_of_a_name_wins():
    assert find_person(family([said(0, "ana", 1), said(1, "Ana", 3)]), "Ana").key == 3


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOSHI_HOME", str(tmp_path))
    app = typer.Typer()
    app.command(cls=command.CalibrateCommand)(command.calibrate)

    def invoke(*options, bands=(0.55, 0.35, 0.10), name="Ana"):
        rows = [
            {"id": 1, "date": each.at.isoformat(), "from": name if each.sender_id == 1 else each.sender}
            for each in month(6, 100, bands, (1,))
        ]
        (tmp_path / "result.json").write_text(json.dumps({"name": "Family", "messages": rows}))
        return CliRunner().invoke(app, ["result.json", "--person", name, *options], catch_exceptions=False)

    return invoke


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "hoshi.db")
    store.chats.add(Chat(address=-1, title="Family", approved=True))
    store.chats.add(Chat(address=1, title="Ana", approved=True, private=True))
    yield store
    store.close()


def test_a_bare_apply_saves_for_the_only_group_and_json_stays_one_object(run, store):
    printed = json.loads(run("--apply", "--json").stdout)
    assert printed["measured"] == {"under_1m": 0.55, "1_to_10m": 0.35, "over_10m": 0.10}
    assert printed["simulated"] == pytest.approx(printed["measured"], abs=0.02)
    assert Rhythm(**store.chats.at(-1).rhythm) == Rhythm(**printed["rhythm"]) != Rhythm()
    assert store.chats.at(1).rhythm == {}


def test_with_several_groups_apply_must_name_one(run, store):
    store.chats.add(Chat(address=-2, title="Cousins", approved=True))
    with pytest.raises(Problem, match=r"'Family' \(-1\), 'Cousins' \(-2\)"):
        run("--apply")
    run("--apply", "-2")
    assert store.chats.at(-2).rhythm and not store.chats.at(-1).rhythm


def test_apply_makes_no_database_where_hoshi_has_never_run(run, tmp_path):
    with pytest.raises(Problem, match="no database"):
        run("--apply")
    assert not (tmp_path / "hoshi.db").exists()


def test_the_report_states_its_limits_and_keeps_a_name_as_text(run, tmp_path):
    name = r"[/b] $\ana$"
    printed = " ".join(run("--plot", "drift.png", bands=(0.1, 0.1, 0.8), name=name).stdout.split())
    for part in (name, "2026-06", "cannot be observed", "is assumed", "The fit is off by"):
        assert part in printed
    assert (tmp_path / "drift.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_in_an_unknown_format_is_refused(run):
    with pytest.raises(Problem, match=r"\.png"):
        run("--plot", "result.json")
