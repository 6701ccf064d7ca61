import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.offline import export
from hoshi.offline.export import ExportError, read_export

REAL_EXPORTS = Path(__file__).parents[3] / "shared/data/exports"


def row(number=1, **fields):
    return {
        "id": number,
        "type": "message",
        "date": "2026-05-04T14:00:00",
        "date_unixtime": "1777896000",
        "from": "Ana",
        "from_id": "user7",
        "text": "hola",
    } | fields


def chat(*rows, name="Family", kind="private_group", number=5):
    return {"name": name, "type": kind, "id": number, "messages": list(rows)}


def account(*chats):
    return {"about": "", "contacts": {"list": [{"first_name": "Ana"}]}, "chats": {"list": list(chats)}}


@pytest.fixture
def save(tmp_path):
    def write(content):
        file = tmp_path / "result.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return file

    return write


def test_a_single_chat_is_read_with_the_exporters_clock(save):
    found = read_export(save(chat(row(-3, reply_to_message_id=2))))
    assert (found.title, found.id, found.is_group, found.picked) == ("Family", 5, True, False)
    (message,) = found.messages
    assert (message.id, message.sender_id, message.sender, message.reply_to) == (-3, 7, "Ana", 2)
    assert message.at.isoformat() == "2026-05-04T14:00:00+02:00"


def test_an_old_export_is_read_in_this_computers_zone(save):
    old = row(from_id=7)
    del old["date_unixtime"]
    (message,) = read_export(save(chat(old))).messages
    assert message.at == datetime(2026, 5, 4, 14).astimezone()
    assert message.sender_id == 7


@pytest.mark.parametrize(
    ("fields", "attribute", "value"),
    [
        ({"text": ["see ", {"type": "link", "text": "this"}, "!"]}, "text", "see this!"),
        ({"from": None}, "sender", "Deleted account"),
        ({"from_id": "channel7"}, "sender_id", -7),
        ({"photo": "photos/1.jpg"}, "media", "photo"),
        ({"file": "a.ogg", "media_type": "voice_message"}, "media", "voice_message"),
        ({"forwarded_from": "News"}, "forwarded_from", "News"),
        ({"forwarded_from": None}, "forwarded_from", "Deleted account"),
        ({"reply_to_message_id": 9, "reply_to_peer_id": "channel1"}, "reply_to", None),
        ({"inline_bot_buttons": [[{"text": "Go"}]]}, "from_bot", True),
        ({"inline_bot_buttons": [[{"text": "Go"}]], "via_bot": "@gif"}, "from_bot", False),
        ({"date": "2020-01-01T00:00:00"}, "at", datetime(2026, 5, 4, 12, tzinfo=UTC)),
    ],
)
def test_each_form_of_a_field_is_understood(save, fields, attribute, value):
    assert getattr(read_export(save(chat(row(**fields)))).messages[0], attribute) == value


def test_the_other_side_of_a_bot_chat_is_a_bot(save):
    found = read_export(save(chat(row(), row(2, from_id="user5"), kind="bot_chat")))
    assert [message.from_bot for message in found.messages] == [False, True]


def test_service_and_unsupported_rows_are_left_out(save):
    rows = row(1, type="service", actor="Ana", action="pin_message"), {"id": 2, "type": "unsupported"}
    assert read_export(save(chat(*rows))).messages == ()


def test_an_account_gives_its_largest_group_or_the_chat_asked_for(save):
    private = chat(row(), row(), row(), name="Ben", kind="personal_chat", number=1)
    file = save(account(chat(row(), name="Work", number=2), private, chat(row(), row())))
    found = read_export(file)
    assert (found.title, found.picked, found.others) == ("Family", True, ("Ben", "Work"))
    assert [read_export(file, wanted).title for wanted in ("ben", "2", "-1002")] == ["Ben", "Work", "Work"]
    with pytest.raises(ExportError, match="no chat called 'Club', only 'Ben', 'Family', 'Work'"):
        read_export(file, "Club")


def test_an_account_without_a_living_group_gives_its_largest_chat(save):
    assert read_export(save(account(chat(), chat(row(), name="Ben", kind="personal_chat")))).title == "Ben"


def test_a_folder_and_a_file_saved_on_windows_read_the_same(save):
    clean = read_export(save(chat(row())))
    windows = json.dumps(chat(row()), indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    assert read_export(save(windows).parent) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html>", "HTML export"),
        (b"PK\x03\x04", "zip"),
        (b'{"messages": [{"id": 1', "broken or cut short"),
        (b'{"messages": []} {}', "broken or cut short"),
        (b'{"name": "\xe9", "messages": []}', "UTF"),
        (b'{"a":' + b"[" * 100, "limit of 64 levels"),
        ([1, 2], "no Telegram chat"),
        ({"name": "a package"}, "no Telegram chat"),
        ({"messages": [{"role": "user", "content": "hi"}]}, "not a Telegram export"),
        (chat(row(8, date="yesterday")), "message 8 has a damaged field"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(save, content, cause):
    with pytest.raises(ExportError, match=cause) as caught:
        read_export(save(content))
    assert "\n" not in str(caught.value)


def test_a_missing_file_and_a_folder_without_json_are_named(tmp_path):
    with pytest.raises(ExportError, match=r"gone\.json"):
        read_export(tmp_path / "gone.json")
    with pytest.raises(ExportError, match=r"no result\.json"):
        read_export(tmp_path)
    (tmp_path / "messages.html").write_text("<!DOCTYPE html>")
    with pytest.raises(ExportError, match="HTML export"):
        read_export(tmp_path)


def test_a_file_past_the_size_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(export, "MAX_BYTES", 10)
    with pytest.raises(ExportError, match="over the limit"):
        read_export(save(chat(row())))


@settings(derandomize=True, deadline=None)
@given(texts=st.lists(st.lists(st.text())), escaped=st.booleans(), sort=st.booleans(), whole=st.booleans())
def test_any_text_comes_back_whatever_the_layout(tmp_path_factory, texts, escaped, sort, whole):
    written = chat(*(row(text=[*parts, {"type": "bold", "text": "!"}]) for parts in texts))
    file = tmp_path_factory.getbasetemp() / "layout.json"
    content = json.dumps(account(written) if whole else written, ensure_ascii=escaped, sort_keys=sort)
    file.write_text(content, encoding="utf-8")
    assert [each.text for each in read_export(file).messages] == ["".join(parts) + "!" for parts in texts]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    field=st.sampled_from([*row(), "media_type", "via_bot", "forwarded_from", "reply_to_message_id"]),
    value=st.recursive(
        st.none() | st.integers() | st.floats() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.just("text"), inner),
        max_leaves=4,
    ),
)
def test_an_odd_field_is_read_or_refused_in_one_line(tmp_path_factory, field, value):
    file = tmp_path_factory.getbasetemp() / "odd.json"
    file.write_text(json.dumps(chat(row() | {field: value})))
    try:
        (message,) = read_export(file).messages
    except ExportError as error:
        assert "\n" not in str(error)
    else:
        assert message.at.tzinfo and isinstance(message.text, str)


@pytest.mark.skipif(not REAL_EXPORTS.exists(), reason="the real exports in ../shared are absent")
def test_real_exports_of_every_vintage_are_read_whole():
    for file in REAL_EXPORTS.glob("*.json"):
        for written in json.loads(file.read_bytes())["chats"]["list"]:
            ids = [each["id"] for each in written["messages"] if each["type"] == "message"]
            assert [each.id for each in read_export(file, str(written["id"])).messages] == ids
