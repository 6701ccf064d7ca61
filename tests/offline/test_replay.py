"""`hoshi replay`."""

import json
import re
from pathlib import Path

import pytest

from hoshi.core.errors import Problem
from hoshi.offline.replay import parts

pytestmark = pytest.mark.real_time
REAL_EXPORTS = Path(__file__).parents[3] / "shared/data/exports"
ASK = "Hoshi, what is the capital of Peru?"


def row(text, second=0, **fields):
    sent = {"date_unixtime": str(1_777_896_000 + second), "from": "Ana", "from_id": "user7"}
    return {"id": second + 1, "type": "message", "text": text, **sent, **fields}


def save(*rows, kind="private_group", name="Family"):
    Path("result.json").write_text(json.dumps({"name": name, "type": kind, "id": 5, "messages": rows}))
    return "result.json"


@pytest.fixture
def replayed(hoshi):
    async def run(file, *options, **more):
        return json.loads((await hoshi("replay", file, "--json", *options, **more)).stdout)

    return run


async def test_hoshi_is_busy_for_a_while_after_a_request(replayed):
    result = await replayed(save(row(ASK), row("Hoshi, and of Chile?", 10), row(ASK, 100)))
    assert result["decisions"] == {"ignore": 0, "steer": 1, "new_turn": 2}


async def test_each_message_with_text_counts_once_whatever_its_id_or_order(replayed):
    rows = [
        row(ASK, 900, id=1),
        row(ASK, 0, id=1),
        row("", 5, photo="a.jpg"),
        row(ASK, 300, **{"from": None}),
    ]
    assert (await replayed(save(*rows)))["decisions"] == {"ignore": 0, "steer": 0, "new_turn": 3}


async def test_a_personal_chat_is_people_talking(replayed):
    result = await replayed(save(row("haha same"), row("love you", 60), kind="personal_chat"))
    assert result["messages"] == 2
    assert "private" not in result["reasons"]


@pytest.mark.parametrize("control", ["/mode off", "/mode quiet", "/forget", "Hoshi, shh"])
async def test_an_exported_control_hides_nothing_after_it_and_is_reported(replayed, control):
    result = await replayed(save(row(control), row("see you later", 100), row(ASK, 200)))
    assert result["messages"] == 3
    assert not {"hushed", "mode_off", "quiet_mode"} & result["reasons"].keys()
    assert result["notes"][0].endswith(": 1.")


@pytest.mark.parametrize("rows", [[], [row("", photo="a.jpg")]])
async def test_a_chat_with_no_text_gives_zero_counts(replayed, rows):
    result = await replayed(save(*rows), "--html", "page.html")
    assert result["decisions"] == {"ignore": 0, "steer": 0, "new_turn": 0}
    assert "nothing to decide" in Path("page.html").read_text(encoding="utf-8")  # noqa: ASYNC240


async def test_a_chat_in_parts_is_decided_as_it_is_whole(replayed, monkeypatch):
    texts = [ASK, "Hoshi, and of Chile?", "lol", "add milk to the list", "see you at six"]
    file = save(*(row(texts[n % 5], 12 * n, reply_to_message_id=1) for n in range(150)))
    whole = await replayed(file)
    monkeypatch.setattr(parts, "PART_LENGTH", 61)
    assert await replayed(file) == whole


async def test_keys_alone_send_nothing(replayed, keys, jev, claude):
    result = await replayed(save(row("add milk to the list"), row(ASK, 100)), env=keys)
    assert (result["judge"], jev.requests, claude.requests) == ("local", [], [])


async def test_a_hosted_judge_needs_consent_after_an_estimate(hoshi, keys, jev, claude):
    file = save(row("add milk to the list"))
    with pytest.raises(Problem, match="Nothing was sent"):
        await hoshi("replay", file, "--judge", "jev", env=keys)
    assert jev.requests == []
    jev.script({"for_hoshi": 0.9})
    result = await hoshi("replay", file, "--judge", "jev", "--json", input="y\n", env=keys)
    assert "Estimated cost" in result.stderr
    assert json.loads(result.stdout)["decisions"]["new_turn"] == 1
    assert (len(jev.requests), claude.requests) == (1, [])


async def test_chat_text_stays_text_in_the_page_and_the_terminal(hoshi):
    text = "</script><!-- <img src=x> {{ 7*7 }}"
    file = save(row(text, **{"from": "<b>Ana"}), name="<i>Us\x1b[2J")
    assert "\x1b" not in (await hoshi("replay", file, "--html", "page.html")).stdout
    page = Path("page.html").read_text(encoding="utf-8")  # noqa: ASYNC240
    assert not any(markup in page for markup in ("<img", "<b>Ana", "<i>Us", "<!--", "http://", "https://"))
    assert json.loads(re.search(r'class="rows">(.*?)</script>', page)[1])[0][2] == text


@pytest.mark.parametrize("page", ["result.json", "missing/page.html", "."])
async def test_a_bad_page_name_is_refused_at_once(hoshi, page):
    with pytest.raises(Problem, match="--html"):
        await hoshi("replay", save(row(ASK)), "--html", page)


@pytest.mark.skipif(not REAL_EXPORTS.exists(), reason="the real exports are not beside the checkout")
@pytest.mark.parametrize("file", sorted(REAL_EXPORTS.glob("*.json")), ids=lambda file: file.name)
async def test_real_exports_replay(replayed, file):
    result = await replayed(file, "--html", "page.html")
    assert sum(result["decisions"].values()) == result["messages"] > 0
