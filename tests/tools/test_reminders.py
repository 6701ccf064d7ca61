import json
from datetime import UTC, datetime, timedelta

import pytest

from hoshi.core.chats import Role
from hoshi.core.errors import Refused
from hoshi.core.words import catalogue
from hoshi.house.toolbox import definition
from hoshi.tools import lists, memory, reminders
from hoshi.tools.reminders import firing, setting
from tests.tools.household_kit import CHICAGO, Home, receipt


@pytest.fixture
def home():
    return Home(reminders.feature)


def texts(posts):
    return [post.text for post in posts]


def refusal(home, words, **who):
    with pytest.raises(Refused) as raised:
        home.command("remind", words, **who)
    assert home.store.reminders.count() == 0
    return home.house.words(home.group, who.get("by"))(raised.value.key, **raised.value.values)


def test_the_receipt_shows_the_stored_day_and_time_in_the_askers_language(home):
    english = home.command("remind", "tomorrow 8am bins")
    spanish = home.command("remind", "cada martes a las 18:00 hasta el 1 de junio piano", by=home.marisol)
    assert receipt(english) == "⏰ Reminder set for Tue, Mar 2 at 08:00: bins"
    assert (
        receipt(spanish)
        == "⏰ Recordatorio para el martes 2 mar, 18:00, cada martes, hasta el martes 1 jun: piano"
    )
    assert english.receipts[0].subject == "reminder 1"
    assert home.store.reminders[1].due == datetime(2027, 3, 2, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (
            {"when": "2027-03-07T18:00", "repeat": "weekly", "zone": "Madrid"},
            "11:00 (18:00 Madrid time), every Sunday",
        ),
        (
            {"when": "2027-03-02T07:30", "repeat": "weekdays", "until": "2027-06-01"},
            "weekday, until Tue, Jun 1",
        ),
        (
            {"when": "2027-04-30T09:00", "repeat": "monthly on the 31st"},
            "Apr 30 at 09:00, every month on the last day",
        ),
        ({"when": "2027-03-02T08:00", "repeat": "every day at 8am and 8pm"}, "every day at 08:00 and 20:00"),
        (
            {"when": "thursday 6pm", "repeat": "every 2 weeks on mon and thu"},
            "2 weeks on Monday and Thursday",
        ),
        (
            {"when": "9am", "repeat": "first friday of every month"},
            "Mar 5 at 09:00, every month on the first Friday",
        ),
        ({"when": "2027-03-01T14:00:00-06:00", "repeat": "every 8 hours"}, "Mar 1 at 14:00, every 8 hours"),
        ({"when": "2028-01-05", "nag": True}, "Wed, Jan 5, 2028 at 09:00, repeated until Done"),
    ],
)
def test_the_model_may_give_iso_times_or_words(home, arguments, shown):
    assert shown in home.preview("set_reminder", text="x", **arguments).text
    assert home.store.reminders.count() == 0
    assert shown in receipt(home.use("set_reminder", text="x", **arguments))


def test_it_fires_once_verbatim_in_its_topic_and_in_any_mode(home):
    home.command("remind", "in 5 seconds Churro's *pill*\n<3", topic=7)
    home.store.chats.set(home.group.id, mode="off", quiet_hours="09:00-11:00")
    assert home.wait(seconds=4) == []
    assert texts(home.wait(days=2)) == ["⏰ Churro's *pill*\n<3"]
    assert home.store.messages.find(about="reminder 1").topic == 7


def test_after_downtime_each_reminder_posts_once_with_its_own_time(home):
    home.command("remind", "today 5pm oven")
    home.command("remind", "daily 7:30 pill")
    assert texts(home.wait(days=3, down=True)) == [
        "⏰ oven\nLate: this was due Mon, Mar 1 at 17:00.",
        "⏰ pill\nLate: this was due Thu, Mar 4 at 07:30.",
    ]
    assert home.wait(minutes=1, down=True) == []
    assert texts(home.wait(days=1)) == ["⏰ pill"]


def test_a_time_that_passed_in_the_backlog_is_missed_and_not_moved(home):
    assert "missed it: it was for Mon, Mar 1 at 05:20" in refusal(
        home, "in 20 minutes oven", ago=timedelta(hours=5)
    )
    home.command("remind", "in 5 seconds tea", ago=timedelta(seconds=20))
    assert texts(home.wait(seconds=0)) == ["⏰ tea"]


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("el 3/4 dentist", "Do you mean Thu, Mar 4 or Sat, Apr 3?"),
        ("today 8am bins", "That time has passed"),
        ("bins", "When should I remind you?"),
        ("tomorrow 8am", "What should I remind you of?"),
        ("every minute spam", "too often"),
        ("tomorrow 8am " + "x" * 1001, "too long"),
        ("in 900 years x", "too far off"),
        ("friday or saturday bins", "“or saturday bins”"),
    ],
)
def test_what_cannot_be_set_gets_a_plain_reason(home, words, answer):
    assert answer in refusal(home, words)


def test_the_same_reminder_twice_keeps_one_and_says_so(home):
    home.command("remind", "friday 4pm Veterinário")
    assert "Ya estaba puesto" in receipt(
        home.command("remind", "el viernes a las 16:00 veterinario", by=home.marisol)
    )
    assert home.store.reminders.count() == 1
    assert '"Veterinário"' in home.use("set_reminder", text="the vet", when="friday 4pm").text


def test_snoozing_todays_leaves_tomorrows_and_buttons_show_who_pressed(home):
    home.command("remind", "daily 11:00am pill")
    (post,) = home.wait(hours=1)
    assert (
        home.press(post, "10 min", by=home.marisol).post.text == "⏰ pill\n💤 Snoozed by Marisol until 11:10"
    )
    (again,) = home.wait(minutes=10)
    done = home.press(again, "Done").post
    assert (done.text, done.buttons) == ("⏰ pill\n✅ Done by Ben", ())
    assert home.press(post, "1 h").toast == "That is already done."
    assert home.wait(hours=23, minutes=49) == []
    assert texts(home.wait(minutes=1)) == ["⏰ pill"]


def test_a_snoozed_one_off_is_listed_and_can_be_cancelled(home):
    home.command("remind", "in 1 minute tea")
    home.press(*home.wait(minutes=1), "1 h")
    listing = home.command("reminders")
    assert listing.text == "1. tea — Mon, Mar 1 at 11:01"
    home.press(listing, "tea")
    assert ["Cancelled" in text for text in texts(home.wait(days=1))] == [True]


def test_nagging_waits_out_quiet_hours_and_has_an_end(home):
    home.store.chats.set(home.group.id, quiet_hours="22:00-07:00")
    home.use("set_reminder", text="bins", when="21:40", nag=True)
    assert len(home.wait(hours=20, minutes=59)) == 2
    morning = home.wait(days=5)
    assert len(morning) == firing.MAX_NAGS - 1
    assert "last nudge" in morning[-1].text


def test_done_on_any_of_its_posts_ends_the_nagging(home):
    home.use("set_reminder", text="bins", when="in 1 minute", nag=True)
    first, _ = home.wait(minutes=16)
    home.press(first, "Done")
    assert home.wait(days=1) == []


def test_a_fired_one_off_can_still_be_moved(home):
    home.command("remind", "in 1 hour pill")
    home.press(*home.wait(hours=1), "10 min")
    assert "Mon, Mar 1 at 20:00" in receipt(home.use("change_reminder", id=1, when="8"))
    assert texts(home.wait(days=1)) == ["⏰ pill"]


def test_a_repeat_and_its_end_can_be_taken_off(home):
    home.command("remind", "daily 8am until friday pill")
    assert receipt(home.use("change_reminder", id=1, until="none")).endswith("08:00, every day: pill")
    assert receipt(home.use("change_reminder", id=1, repeat="none")).endswith("Mar 2 at 08:00: pill")


def test_editing_the_command_moves_its_reminder_and_undo_moves_it_back(home):
    scope = home.say(role=Role.COMMAND)
    home.command("remind", "5pm oven", scope)
    assert "changed to Mon, Mar 1 at 18:00" in receipt(home.command("remind", "6pm oven", scope))
    assert home.undo()
    assert [reminder.due.astimezone(CHICAGO).hour for reminder in home.store.reminders.where()] == [17]


def test_a_series_follows_the_chat_to_a_new_zone_unless_it_named_its_own(home):
    home.command("remind", "daily 7:30 pill")
    home.command("remind", "daily 18:00 Madrid call")
    home.feature.schedule(home.store.chats.update(home.group, zone="America/New_York"))
    assert [f"{reminder.due:%H:%M}" for reminder in home.store.reminders.where()] == ["12:30", "17:00"]


def test_a_private_reminder_is_out_of_a_groups_reach(home):
    home.command("remind", "in 1 minute surprise party", chat=home.private)
    assert "surprise" not in home.use("list_reminders").text + home.command("reminders").text
    for name, arguments in (("cancel_reminders", {"ids": [1]}), ("change_reminder", {"id": 1, "text": "x"})):
        with pytest.raises(Refused, match="unknown"):
            home.use(name, **arguments)
    with pytest.raises(Refused):
        home.press(*home.wait(minutes=1), "Done")


def test_cancelling_counts_its_deletions_and_can_be_undone(home):
    for hour in (1, 2):
        home.command("remind", f"{hour}pm bins")
    assert home.preview("cancel_reminders", ids=[1, 2, 2]).deletions == 2
    home.use("cancel_reminders", ids=[1, 2])
    assert home.use("list_reminders").text == "No reminders are set."
    assert home.undo()
    assert len(home.wait(days=1)) == 2


def test_a_long_listing_has_pages_and_a_full_chat_refuses_more(home, monkeypatch):
    monkeypatch.setattr(setting, "MAX_REMINDERS", 21)
    for number in range(1, 22):
        home.command("remind", f"in {number} hours {'task ' * 150}")
    with pytest.raises(Refused, match="too_many"):
        home.command("remind", "tomorrow one more")
    first = home.command("reminders")
    last = home.press(home.press(first, "2/3").post, "3/3").post
    assert len(first.plain) < 4096
    assert home.press(last, "21.").post.text.startswith("11. ")
    assert home.sent()[0].buttons[0][0].action.startswith("undo:")


def test_the_week_ahead_and_the_week_past_can_be_counted(home):
    home.command("remind", "every 2 days at 8am pill")
    start, end = home.now(), home.now() + timedelta(days=7)
    assert [at.day for at, _ in home.store.reminders.upcoming(home.group.id, start, end)] == [2, 4, 6, 8]
    home.command("remind", "tomorrow bins")
    home.wait(days=7)
    home.use("cancel_reminders", ids=[1])
    assert len(home.store.firings.between(home.group.id, start, end)) == 5
    home.store.reminders.prune(end)
    assert home.store.reminders.count() == home.store.firings.count() == 0


@pytest.mark.parametrize("area", ["reminders", "lists", "memory"])
def test_both_languages_have_every_entry(area):
    assert catalogue(area, "en").keys() == catalogue(area, "es").keys()


def test_the_household_tools_stay_small(home):
    tools = [
        definition(tool) for module in (reminders, lists, memory) for tool in module.feature(home.house).tools
    ]
    assert len(json.dumps(tools, separators=(",", ":"))) < 3200


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("FREQ=DAILY", "daily"),
        ("RRULE:FREQ=WEEKLY;BYDAY=MO,TH", "every mon and thu"),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;", "every other tuesday"),
        ("FREQ=MONTHLY;BYDAY=-1FR", "every last friday"),
        ("FREQ=MONTHLY;BYMONTHDAY=1,15", "every 1st and 15th"),
        ("FREQ=MONTHLY;BYMONTHDAY=-1", "monthly on the 31st"),
        ("FREQ=HOURLY;INTERVAL=8;COUNT=3", "every 8 hours, 3 times"),
        ("FREQ=DAILY;UNTIL=20270310", "daily until March 10"),
        ("FREQ=DAILY;UNTIL=20270310T180000Z", "daily until March 10"),
    ],
)
def test_a_rule_repeats_as_its_words_do(home, rule, words):
    first, second = (
        receipt(home.use("set_reminder", text=text, when="2027-03-05T08:00", repeat=repeat))
        for text, repeat in (("one", rule), ("two", words))
    )
    assert first.removesuffix("one") == second.removesuffix("two")


@pytest.mark.parametrize("rule", ["FREQ=OFTEN", "FREQ=DAILY;BYHOUR=8,20", "FREQ=WEEKLY;BYDAY=XX"])
def test_a_rule_is_never_half_read(home, rule):
    with pytest.raises(Refused):
        home.use("set_reminder", text="pill", when="2027-03-05T08:00", repeat=rule)


@pytest.mark.parametrize(
    ("when", "moved"),
    [
        ("1 hour later", "Fri, Mar 5 at 18:00"),
        ("+1 day", "Sat, Mar 6 at 17:00"),
        ("2 weeks later", "Fri, Mar 19 at 17:00"),
        ("30 minutes earlier", "Fri, Mar 5 at 16:30"),
        ("media hora más tarde", "Fri, Mar 5 at 17:30"),
        ("in 1 hour", "Mon, Mar 1 at 11:00"),
    ],
)
def test_later_and_earlier_count_from_the_reminders_own_time(home, when, moved):
    home.use("set_reminder", text="vet", when="2027-03-05T17:00")
    assert moved in receipt(home.use("change_reminder", id=1, when=when))
