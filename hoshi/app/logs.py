"""Logging that keeps keys out always, and chat text out unless the level is debug."""

import logging
import traceback
from typing import Any

from hoshi.config import Settings

# These log addresses that hold the bot's token or a calendar's secret, or whole request bodies.
_LIBRARIES_KEPT_AT = logging.CRITICAL


class Discreet(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = settings.secrets
        self._debug = settings.log_level == "debug"

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have cached its own rendering
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(self, ei: Any) -> str:
        """An exception's message may quote the chat, so only its type and place are shown."""
        if self._debug:
            return super().formatException(ei)
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(settings))
    logging.basicConfig(level=_LIBRARIES_KEPT_AT, handlers=[handler], force=True)
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    for ours in ("hoshi", "scheduler"):
        logging.getLogger(ours).setLevel(settings.log_level.upper())
