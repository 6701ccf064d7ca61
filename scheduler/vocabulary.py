"""The English and Spanish words for times, in lower case and without accents."""

import unicodedata
from enum import IntEnum

from scheduler.repeats import LAST, Unit


class Part(IntEnum):
    """A part of the day, and the hour that it means when no other is given."""

    DAWN = 6
    MORNING = 9
    MIDDAY = 12
    AFTERNOON = 15
    EVENING = 19
    NIGHT = 21


def fold(text: str) -> str:
    """Lower case and no accents, with every character still in its place."""
    return "".join(unicodedata.normalize("NFKD", letter)[0].lower()[0] for letter in text).replace("’", "'")


def _numbered(names: str, start: int) -> dict[str, int]:
    return {name: number for number, same in enumerate(names.split(), start) for name in same.split("|")}


WEEKDAYS = _numbered(
    """monday|mon|lunes|lun tuesday|tues|tue|martes wednesday|weds|wed|miercoles|mie
    thursday|thurs|thur|thu|jueves|jue friday|fri|viernes|vie saturday|sat|sabado|sab
    sunday|sun|domingo|dom""",
    0,
)
MONTHS = _numbered(
    """january|jan|enero|ene february|feb|febrero march|mar|marzo april|apr|abril|abr may|mayo june|jun|junio
    july|jul|julio august|aug|agosto|ago september|sept|sep|septiembre|setiembre october|oct|octubre
    november|nov|noviembre december|dec|diciembre|dic""",
    1,
)
NUMBERS = _numbered(
    """one|uno|una two|dos three|tres four|cuatro five|cinco six|seis seven|siete eight|ocho nine|nueve
    ten|diez eleven|once twelve|doce thirteen|trece fourteen|catorce fifteen|quince""",
    1,
) | {
    **{"twenty": 20, "veinte": 20, "twenty five": 25, "veinticinco": 25, "thirty": 30, "treinta": 30},
    **{"forty": 40, "cuarenta": 40, "forty five": 45, "cuarenta y cinco": 45, "fifty": 50, "cincuenta": 50},
    **{"sixty": 60, "sesenta": 60, "ninety": 90, "noventa": 90},
}
FRACTIONS = {"half": 30, "media": 30, "quarter": 15, "cuarto": 15}  # of an hour, in minutes
ORDINALS = _numbered("first|1st|primer second|2nd|segundo third|3rd|tercer fourth|4th|cuarto", 1) | {
    "last": LAST,
    "ultimo": LAST,
}
UNITS = {
    name: unit
    for unit, names in {
        Unit.SECOND: "seconds second secs sec s segundos segundo segs seg",
        Unit.MINUTE: "minutes minute mins min m minutos minuto minutitos",
        Unit.HOUR: "hours hour hrs hr h horas hora",
        Unit.DAY: "days day d dias dia",
        Unit.WEEK: "weeks week wks wk w semanas semana",
        Unit.MONTH: "months month mos mo meses mes",
        Unit.YEAR: "years year yrs yr anos ano",
    }.items()
    for name in names.split()
}
PARTS = {
    "madrugada": Part.DAWN,
    **dict.fromkeys(("morning", "manana"), Part.MORNING),
    **dict.fromkeys(("mediodia", "dia"), Part.MIDDAY),
    **dict.fromkeys(("afternoon", "tarde"), Part.AFTERNOON),
    "evening": Part.EVENING,
    **dict.fromkeys(("night", "noche"), Part.NIGHT),
}
DAYS_AHEAD = {
    **dict.fromkeys(("today", "hoy"), 0),
    **dict.fromkeys(("tomorrow", "tomorow", "tommorow", "tommorrow", "manana"), 1),
    **dict.fromkeys(("tmrw", "tmr", "tmw", "tomoz", "2moro", "2morrow", "mnn", "mnna"), 1),
    **dict.fromkeys(("day after tomorrow", "pasado manana"), 2),
}
RHYTHMS = {
    "hourly": (Unit.HOUR, 1),
    **dict.fromkeys(("daily", "everyday", "diario", "a diario", "diariamente"), (Unit.DAY, 1)),
    **dict.fromkeys(("un dia si y otro no", "dia por medio", "en dias alternos"), (Unit.DAY, 2)),
    **dict.fromkeys(("weekly", "semanal", "semanalmente"), (Unit.WEEK, 1)),
    **dict.fromkeys(("fortnightly", "every fortnight"), (Unit.WEEK, 2)),
    **dict.fromkeys(("monthly", "mensual", "mensualmente"), (Unit.MONTH, 1)),
    "quarterly": (Unit.MONTH, 3),
    **dict.fromkeys(("yearly", "annually", "anual", "anualmente"), (Unit.YEAR, 1)),
}
