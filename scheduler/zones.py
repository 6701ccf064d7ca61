"""Time zones by the names that people use for them."""

from functools import cache
from importlib.resources import files

from scheduler.vocabulary import fold

_ALIASES = {
    "UTC": "utc|gmt",
    "America/New_York": "est|edt|eastern|nueva york|nyc|miami|boston",
    "America/Chicago": "cst|cdt|central|houston|dallas",
    "America/Denver": "mst|mdt|mountain",
    "America/Los_Angeles": "pst|pdt|pacific|california|seattle|san francisco",
    "America/Mexico_City": "mexico|cdmx|ciudad de mexico",
    "America/Argentina/Buenos_Aires": "argentina",
    "America/Bogota": "colombia",
    "America/Caracas": "venezuela",
    "America/Lima": "peru",
    "America/Santiago": "chile",
    "Europe/Madrid": "spain|espana|barcelona",
    "Europe/London": "uk|bst|londres",
    "Europe/Paris": "cet|cest|france|francia",
    "Europe/Berlin": "germany|alemania",
    "Europe/Lisbon": "portugal|lisboa",
    "Europe/Rome": "italy|italia|roma",
    "Asia/Kolkata": "india|delhi|mumbai",
    "Asia/Shanghai": "china|beijing|pekin",
    "Asia/Tokyo": "japan|japon|tokio",
}
_POPULOUS = ("Africa/", "America/", "Asia/", "Australia/", "Europe/", "Pacific/Auckland", "Pacific/Honolulu")
# "8am Sofia to the dentist" names no zone, though "8am Sofia time" does.
_ALSO_WORDS = (
    "adelaide|asuncion|catalina|center|central|chile|china|cordoba|dawson|eastern|jersey|knox|mendoza|merida"
    "|mountain|north|oral|pacific|phoenix|regina|resolute|rosario|santiago|sofia|south|sydney|victoria|west"
)


@cache
def _known() -> dict[str, str]:
    # `zoneinfo.available_timezones` opens every zone's file, which is too slow for the event loop.
    zones = (files("tzdata") / "zones").read_text(encoding="utf-8").split()
    known = {
        fold(zone.rpartition("/")[2]).replace("_", " "): zone for zone in zones if zone.startswith(_POPULOUS)
    }
    known |= {fold(zone): zone for zone in zones if "/" in zone}
    return known | {alias: zone for zone, aliases in _ALIASES.items() for alias in aliases.split("|")}


def zone_called(name: str, *, certainly_a_place: bool = True) -> str | None:
    """The zone's full name, from that, its city, or a usual name such as "Spain" or "PST"."""
    wanted = " ".join(fold(name).split())
    if not certainly_a_place and wanted in _ALSO_WORDS.split("|"):
        return None
    return _known().get(wanted) or _known().get(wanted.replace("_", " "))


def city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")
