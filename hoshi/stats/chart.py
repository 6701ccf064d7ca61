"""The week's chart. A child process draws it, so that matplotlib's memory never becomes the bot's."""

import json
import subprocess
import sys
from pathlib import Path

from babel.dates import get_day_names

from hoshi.core.errors import Problem
from hoshi.core.words import Words
from hoshi.stats.week import Week
from hoshi.stats.wording import ACTIONS, counted, number, period, shares

FORMATS = ("png", "svg", "pdf")
_PATIENCE_SECONDS = 60  # the first drawing also indexes the machine's fonts
_PAINTER = Path(__file__).with_name("painter.py")


def draw(week: Week, words: Words, format: str = "png") -> bytes:
    """Blocks for a second or so."""
    weekdays = get_day_names("abbreviated", locale=words.language)
    days = week.days.values()
    picture = {
        "format": format,
        "title": counted("chart_title", week.messages, words),
        "period": period(week, words),
        "days": [weekdays[day.weekday()].capitalize() for day in week.days],
        "totals": [number(sum(day.values()), words) for day in days],
        "series": [
            {
                "action": action,
                "share": shares(week)[action],
                "name": counted(f"chart_{action}", week.decisions[action], words),
                "counts": [day[action] for day in days],
            }
            for action in ACTIONS
        ],
    }
    try:
        return subprocess.run(
            [sys.executable, "-P", _PAINTER],
            input=json.dumps(picture).encode(),
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        ).stdout
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").strip().rpartition("\n")[2] or error
        raise Problem(f"The chart could not be drawn: {cause}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Problem(f"The chart could not be drawn: {error}") from None
