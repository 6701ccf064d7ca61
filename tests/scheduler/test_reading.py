"""Times as people type them. Unless a test says otherwise, it is 10:00 on Monday 1 March 2027 in Chicago."""

from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler import vocabulary
from scheduler.phrases import Doubt, Unclear
from scheduler.planning import plan, replan
from scheduler.reading import read_when, split

HOME = "America/Chicago"
CHICAGO = ZoneInfo(HOME)
NOW = datetime(2027, 3, 1, 10, tzinfo=CHICAGO)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def shown(schedule, count=1):
    times = islice(schedule.since(schedule.first), count)
    return ", ".join(f"{at.astimezone(CHICAGO):%m-%d %H:%M}" for at in times)


def understood(text, now=NOW):
    phrase, what = split(text)
    return plan(phrase, now, HOME).schedule, what


def rows(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


ONCE = """
in 20 minutes oven | 03-01 10:20 | oven
20 minutes of piano at 5 | 03-01 17:00 | 20 minutes of piano
weekly report tomorrow 9am | 03-02 09:00 | weekly report
el lunes a las 9 pan | 03-08 09:00 | pan
in 2 days 3 eggs | 03-03 10:00 | 3 eggs
20m oven | 03-01 10:20 | oven
2h oven | 03-01 12:00 | oven
in 1h30 oven | 03-01 11:30 | oven
in 1h 30m oven | 03-01 11:30 | oven
in 1.5 hours oven | 03-01 11:30 | oven
in an hour and a half oven | 03-01 11:30 | oven
in 2 hours and 15 minutes oven | 03-01 12:15 | oven
in half an hour oven | 03-01 10:30 | oven
in a couple of hours oven | 03-01 12:00 | oven
in twenty-five minutes oven | 03-01 10:25 | oven
oven 10 minutes from now | 03-01 10:10 | oven
en media hora el horno | 03-01 10:30 | el horno
en una hora y media el horno | 03-01 11:30 | el horno
dentro de un cuarto de hora sacar el pan | 03-01 10:15 | sacar el pan
me in 5 minutes to buy 2 eggs | 03-01 10:05 | buy 2 eggs
in 5 minutes 2 eggs | 03-01 10:05 | 2 eggs
in 5 minutes set the oven at 200 | 03-01 10:05 | set the oven at 200
in 5 minutes the match is at 6 tomorrow | 03-01 10:05 | the match is at 6 tomorrow
in 5 minutes daily pills | 03-01 10:05 | daily pills
in 3 days passport | 03-04 10:00 | passport
in 2 weeks at 8am passport | 03-15 08:00 | passport
tomorrow 8am bins | 03-02 08:00 | bins
TOMORROW, 8 A.M.: Bins! | 03-02 08:00 | Bins!
8am tomorrow bins | 03-02 08:00 | bins
tomorrow at 8.30 bins | 03-02 08:30 | bins
tomorrow 830pm bins | 03-02 20:30 | bins
tomorrow bins | 03-02 09:00 | bins
tomorrow evening bins | 03-02 19:00 | bins
tomorrow morning at 6 airport | 03-02 06:00 | airport
tomorrow at 8 in the evening bins | 03-02 20:00 | bins
tomorrow at half past seven bins | 03-02 07:30 | bins
tomorrow at quarter to 9 bins | 03-02 08:45 | bins
tomorrow at noon bins | 03-02 12:00 | bins
tomorrow 12pm bins | 03-02 12:00 | bins
tomorrow 8am morning pills | 03-02 08:00 | morning pills
tomorrow 9am weekly report | 03-02 09:00 | weekly report
tomorrow 8am 1/2 pill | 03-02 08:00 | 1/2 pill
tomorrow 8am 20 min walk | 03-02 08:00 | 20 min walk
tomorrow 8am Sofia to the dentist | 03-02 08:00 | Sofia to the dentist
tomorrow 7am wake Teo | 03-02 07:00 | wake Teo
tomorrow 8am dentist at 11 | 03-02 08:00 | dentist at 11
tomorrow 8am book a table on Friday | 03-02 08:00 | book a table on Friday
tomorrow call mum at 6 | 03-02 18:00 | call mum
the day after tomorrow at 9 bins | 03-03 09:00 | bins
tonight at 8 bins | 03-01 20:00 | bins
tonight at 1 meteors | 03-02 01:00 | meteors
at midnight tickets | 03-02 00:00 | tickets
this afternoon bins | 03-01 15:00 | bins
me to call mum at 6 | 03-01 18:00 | call mum
me to call mum at 6pm please | 03-01 18:00 | call mum
Ben to buy 12 eggs tomorrow at 8. | 03-02 08:00 | Ben to buy 12 eggs
today at 11 sun cream | 03-01 11:00 | sun cream
at 8pm pack the bag for tomorrow | 03-01 20:00 | pack the bag for tomorrow
at 5 leave for the dentist at 6 | 03-01 17:00 | leave for the dentist at 6
08:00 bins | 03-02 08:00 | bins
18h30 bins | 03-01 18:30 | bins
friday 5pm bins | 03-05 17:00 | bins
sat 10am football | 03-06 10:00 | football
monday 9am bins | 03-08 09:00 | bins
next monday 11am bins | 03-08 11:00 | bins
friday next week at 9 bins | 03-12 09:00 | bins
Friday the 12th at 9 bins | 03-12 09:00 | bins
on March 13th, 2027 at 3pm party | 03-13 15:00 | party
13 March 15:00 party | 03-13 15:00 | party
May 4 at 9 dentist | 05-04 09:00 | dentist
on the 15th rent | 03-15 09:00 | rent
end of the month rent | 03-31 09:00 | rent
25/12 10:00 presents | 12-25 10:00 | presents
12/25 10:00 presents | 12-25 10:00 | presents
2027-03-09 08:00 bins | 03-09 08:00 | bins
2027-03-09T08:00:00 bins | 03-09 08:00 | bins
2027-03-09T14:00Z bins | 03-09 08:00 | bins
2027-03-09 8pm bins | 03-09 20:00 | bins
18:00 Madrid call abuela | 03-01 11:00 | call abuela
tomorrow 9am New York time standup | 03-02 08:00 | standup
mañana a las 8 sacar a Churro | 03-02 08:00 | sacar a Churro
manana a las 8 y media que hay que ir al médico | 03-02 08:30 | hay que ir al médico
mañana por la mañana pan | 03-02 09:00 | pan
mañana a las 8 de la mañana pan | 03-02 08:00 | pan
a las 8 de la mañana pan | 03-02 08:00 | pan
mañana a las nueve menos cuarto de la noche pan | 03-02 20:45 | pan
mañana a las 8 y 10 de la noche pan | 03-02 20:10 | pan
mañana a la una comer | 03-02 13:00 | comer
a las 12 de la noche pastilla | 03-02 00:00 | pastilla
pasado mañana a las 18:00 hora de España llamar | 03-03 11:00 | llamar
para mañana compra pan | 03-02 09:00 | compra pan
esta noche a las 10 pastilla | 03-01 22:00 | pastilla
el viernes 12 a las 5 de la tarde dentista | 03-12 17:00 | dentista
el viernes 5 de marzo a las 10 dentista | 03-05 10:00 | dentista
el 3 de abril a las 10 dentista | 04-03 10:00 | dentista
el miércoles que viene a las 9 dentista | 03-03 09:00 | dentista
el 15 pagar la luz | 03-15 09:00 | pagar la luz
me toca la basura el jueves a las 20:00 | 03-04 20:00 | me toca la basura
tomorrow at 8p bins | 03-02 20:00 | bins
tomorrow go to flat 4a | 03-02 09:00 | go to flat 4a
tomorrow 8ish bins | 03-02 08:00 | bins
tomorrow 12 noon lunch | 03-02 12:00 | lunch
tomorrow at 12 midnight tickets | 03-03 00:00 | tickets
mañana al cuarto para las 8 cole | 03-02 07:45 | cole
mañana a las 10 para las 3 niñas | 03-02 10:00 | para las 3 niñas
friday at 8 dinner with Jo | 03-05 20:00 | dinner with Jo
friday at 8 thaw the fish for dinner | 03-05 08:00 | thaw the fish for dinner
friday at 8am dinner booking | 03-05 08:00 | dinner booking
tomorrow at 6:30 wake the kids | 03-02 06:30 | wake the kids
at 3 wake the baby | 03-01 15:00 | wake the baby
at 7 20 min walk | 03-01 19:00 | 20 min walk
tomorrow 8am pill 30 minutes before breakfast | 03-02 08:00 | pill 30 minutes before breakfast
Fri. 3pm dentist | 03-05 15:00 | dentist
mañana 8am que viene el fontanero | 03-02 08:00 | viene el fontanero
2moro 9am dentist | 03-02 09:00 | dentist
this weekend garage | 03-06 09:00 | garage
este finde el domingo a las 10 limpiar | 03-07 10:00 | limpiar
tomorrow 8am plan this weekend | 03-02 08:00 | plan this weekend
friday plan this weekend | 03-05 09:00 | plan this weekend
in 2 weeks on friday dentist | 03-19 09:00 | dentist
in a fortnight haircut | 03-15 10:00 | haircut
en hora y media horno | 03-01 11:30 | horno
en tres cuartos de hora horno | 03-01 10:45 | horno
pay rent by friday | 03-05 09:00 | pay rent
call mum 5pm thanks | 03-01 17:00 | call mum
friday say thanks | 03-05 09:00 | say thanks
me about the vet on friday at 5 | 03-05 17:00 | the vet
@ben tomorrow 8am bins | 03-02 08:00 | @ben bins
"""

REPEATED = """
every day at 7:30 pill | 03-02 07:30, 03-03 07:30, 03-04 07:30
pill daily at 9pm | 03-01 21:00, 03-02 21:00, 03-03 21:00
at 8am pill every day | 03-02 08:00, 03-03 08:00, 03-04 08:00
every day at 8am and 8pm pill | 03-01 20:00, 03-02 08:00, 03-02 20:00
cada día a las 8 de la mañana y a las 8 de la noche pill | 03-01 20:00, 03-02 08:00, 03-02 20:00
todos los días a las 8 pill | 03-02 08:00, 03-03 08:00, 03-04 08:00
cada día 8:30 pill | 03-02 08:30, 03-03 08:30, 03-04 08:30
todas las mañanas pill | 03-02 09:00, 03-03 09:00, 03-04 09:00
every night at 10 pill | 03-01 22:00, 03-02 22:00, 03-03 22:00
every other day at 8 pill | 03-02 08:00, 03-04 08:00, 03-06 08:00
every weekday 7:30 until March 3 pill | 03-02 07:30, 03-03 07:30
every day until Wednesday at 8am pill | 03-02 08:00, 03-03 08:00
every day at 8 pill until March 3 | 03-02 08:00, 03-03 08:00
cada día a las 8 hasta el 3 de marzo pill | 03-02 08:00, 03-03 08:00
every day at 8 for 2 days pill | 03-02 08:00, 03-03 08:00
every day at 8, 2 times pill | 03-02 08:00, 03-03 08:00
every day except wednesday at 8 pill | 03-02 08:00, 03-04 08:00, 03-05 08:00
every day at 8 starting March 10 pill | 03-10 08:00, 03-11 08:00, 03-12 08:00
weekends at 10 pill | 03-06 10:00, 03-07 10:00, 03-13 10:00
thu-sat 8am pill | 03-04 08:00, 03-05 08:00, 03-06 08:00
de lunes a viernes a las 7 pill | 03-02 07:00, 03-03 07:00, 03-04 07:00
cada martes a las 18:00 pill | 03-02 18:00, 03-09 18:00, 03-16 18:00
los martes y jueves a las 18:00 pill | 03-02 18:00, 03-04 18:00, 03-09 18:00
every mon, wed and fri at 7am pill | 03-03 07:00, 03-05 07:00, 03-08 07:00
tuesdays 8pm pill | 03-02 20:00, 03-09 20:00, 03-16 20:00
every other monday at 8 pill | 03-08 08:00, 03-22 08:00, 04-05 08:00
every 2 weeks on thursday at 8 pill | 03-04 08:00, 03-18 08:00, 04-01 08:00
every friday at midnight pill | 03-06 00:00, 03-13 00:00, 03-20 00:00
every sunday 18:00 Madrid pill | 03-07 11:00, 03-14 12:00, 03-21 12:00
every 8 hours pill | 03-01 18:00, 03-02 02:00, 03-02 10:00
cada 8 horas pill | 03-01 18:00, 03-02 02:00, 03-02 10:00
every half hour until 11am pill | 03-01 10:30, 03-01 11:00
every month on the 31st pill | 03-31 09:00, 04-30 09:00, 05-31 09:00
on the last day of every month pill | 03-31 09:00, 04-30 09:00, 05-31 09:00
el último día de cada mes pill | 03-31 09:00, 04-30 09:00, 05-31 09:00
el 5 de cada mes a las 10 pill | 03-05 10:00, 04-05 10:00, 05-05 10:00
on the 1st and 15th of every month pill | 03-15 09:00, 04-01 09:00, 04-15 09:00
first monday of every month at 8 pill | 04-05 08:00, 05-03 08:00, 06-07 08:00
every last friday at 8 pill | 03-26 08:00, 04-30 08:00, 05-28 08:00
every year on May 4 pill | 05-04 09:00, 05-04 09:00, 05-04 09:00
un día sí y otro no pill | 03-02 09:00, 03-04 09:00, 03-06 09:00
every 8 hours starting at 2pm pill | 03-01 14:00, 03-01 22:00, 03-02 06:00
every day at 8 until 2027-03-03T00:00:00 pill | 03-02 08:00, 03-03 08:00
cada 4 de mayo pill | 05-04 09:00, 05-04 09:00, 05-04 09:00
"""

REFUSED = """
buy 2 eggs
run 20 minutes
buy a cake for Friday
tomorrow at 25:00 bins
tomorrow 13pm bins
tomorrow 8 bins
tomorrow at 8 30 bins
tomorrow 8am to 9am meeting
tomorrow dentist at 3pm with Teo
call mum tomorrow about the trip at 6
at 8pm book a table on Friday
February 30 at 9 bins
31/4 at 9 bins
monday and thursday at 8 bins
friday or saturday at 8 bins
bins the day before Friday
bins a week from Friday
bins every second tuesday at 8
bins every blue moon at 8
every day 3 times a day pill
every day at 8 until the holidays pill
every hour on weekdays stretch
on the 5th of next month rent
el 5 del mes que viene pagar
bins yesterday at 8
in 9999 years bins
every day at 8 until 2027-02-01 pill
today bins
tomorrow 0730 bus
tomorrow at seven forty bus
mañana a las 7 y treinta y cinco bus
tomorrow after lunch call
mañana temprano llamar
friday after next call at 9
in 2 hours 30 oven
every 3rd day at 9 pill
every hour from 9am to 5pm stretch
every morning and evening pill
at 8 sat football
tomorrow 9am Seville time call
tomorrow 8a dentist
tomorrow about 8 dentist
at 7 20 leave
tomorrow at lunch call the school
tomorrow first thing call the school
tomorrow eve call Jo
tomorrow call Jo after school
tomorrow call Jo in the evening about the car
mañana a primera hora llamar
mañana llamar después de comer
mañana diez para las 8 cole
el viernes de la otra semana veterinario
el fin de semana que viene limpiar
1 hour before the dentist tomorrow 3pm
tomorrow 3pm dentist, 30 minutes before
"""


@pytest.mark.parametrize(("text", "when", "what"), rows(ONCE))
def test_a_time_is_read_and_the_rest_is_kept_as_typed(text, when, what):
    schedule, rest = understood(text)
    assert (shown(schedule, 2), rest) == (when, what)


@pytest.mark.parametrize(("text", "times"), rows(REPEATED))
def test_a_repeat_is_read(text, times):
    schedule, rest = understood(text)
    assert (shown(schedule, 3), rest) == (times, "pill")


@pytest.mark.parametrize("text", REFUSED.strip().splitlines())
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(Unclear):
        understood(text)


def test_tomorrow_is_the_chats_and_not_the_servers():
    late = datetime(2027, 3, 8, 23, 30, tzinfo=CHICAGO).astimezone(UTC)
    assert understood("tomorrow at 8am bins", late)[0].first == datetime(2027, 3, 9, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "now", "days"),
    [
        ("el 3/4 dentista", NOW, (date(2027, 3, 4), date(2027, 4, 3))),
        ("tomorrow at 8 bins", NOW.replace(hour=0, minute=20), (date(2027, 3, 1), date(2027, 3, 2))),
        ("Friday the 13th party", NOW, (date(2027, 3, 12), date(2027, 3, 13))),
        ("next tuesday bins", NOW, (date(2027, 3, 2), date(2027, 3, 9))),
    ],
)
def test_two_possible_days_draw_one_question(text, now, days):
    with pytest.raises(Unclear) as raised:
        understood(text, now)
    assert (raised.value.doubt, raised.value.options) == (Doubt.WHICH_DAY, days)


def test_hours_are_elapsed_time_and_days_follow_the_wall_clock():
    eve = datetime(2027, 3, 13, 10, tzinfo=CHICAGO)
    assert shown(understood("in 24 hours x", eve)[0]) == "03-14 11:00"
    assert shown(understood("in 1 day x", eve)[0]) == "03-14 10:00"


@pytest.mark.parametrize(
    ("old", "change", "times"),
    [
        ("friday 5pm", "6", "03-05 18:00"),
        ("friday 5pm", "saturday", "03-06 17:00"),
        ("friday 5pm", "every week", "03-05 17:00, 03-12 17:00"),
        ("every day 7:30", "8", "03-02 08:00, 03-03 08:00"),
        ("every day 7:30", "8pm", "03-01 20:00, 03-02 20:00"),
        ("every day 7:30", "weekends", "03-06 07:30, 03-07 07:30"),
        ("every day 7:30 for 1 day", "9am", "03-02 09:00"),
        ("every tuesday 6pm", "thursday", "03-04 18:00, 03-11 18:00"),
        ("every 2 weeks on thursday 6pm starting March 11", "7pm", "03-11 19:00, 03-25 19:00"),
        ("every month on the 31st", "10am", "03-31 10:00, 04-30 10:00"),
    ],
)
def test_a_change_keeps_what_it_does_not_name(old, change, times):
    schedule = plan(read_when(old), NOW, HOME).schedule
    assert shown(replan(schedule, schedule.first, read_when(change), NOW).schedule, 2) == times


JOINTS = "at|every|cada|in|until|for|the|el|a las|and|y|de|times|except|next|last|march|29 feb|tomorrow"
FIGURES = "0|1|8|12|24|31|9999|8am|0:00|24:00|3/4|0/0|31st|half|noon|midnight|2027-03-14T02:30|٣|²|İ"
WORDS = [*vocabulary.WEEKDAYS, *vocabulary.UNITS, *vocabulary.PARTS, *vocabulary.RHYTHMS]
WORDS += f"{JOINTS}|{FIGURES}".split("|") * 5


@seeded
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7).map(" ".join))
def test_any_words_give_a_schedule_or_a_question(text):
    for read in (read_when, lambda words: split(words)[0]):
        try:
            schedule = plan(read(text), NOW, HOME).schedule
        except Unclear:
            continue
        assert next(schedule.since(schedule.first)) == schedule.first


@seeded
@given(
    st.datetimes(datetime(2027, 1, 1), datetime(2030, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.integers(1, 9999),
    st.sampled_from(["in {} minutes {}", "en {} minutos {}", "{1} in {0} mins"]),
    st.sampled_from(["buy 12 eggs", "Inés's 2nd dose", "牙医 🦷", "room 101, *bold*"]),
)
def test_minutes_count_from_the_moment_they_were_said(now, minutes, form, what):
    schedule, rest = understood(form.format(minutes, what), now)
    assert (schedule.first, rest) == (now + timedelta(minutes=minutes), what)
