"""`nanobot gateway`, run by nanobot's own Python. It has no setting for the Bot API's address."""

import json
import os
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from telegram.ext import Application


def configure(group_policy: str) -> None:
    claude = {"apiKey": os.environ["ANTHROPIC_API_KEY"], "apiBase": os.environ["ANTHROPIC_BASE_URL"]}
    telegram = {"token": os.environ["TELEGRAM_BOT_TOKEN"], "allowFrom": ["*"], "groupPolicy": group_policy}
    config = {
        "providers": {"anthropic": claude},
        "agents": {"defaults": {"model": os.environ["HOSHI_MODEL"], "provider": "anthropic"}},
        # Not streaming, so that its first message is its whole answer, as with the others.
        "channels": {"telegram": {"enabled": True, "streaming": False, **telegram}},
        "tools": {"web": {"enable": False}},
        "transcription": {"enabled": False},
    }
    folder = Path(os.environ["HOSHI_HOME"]) / ".nanobot"
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))


def main() -> None:
    os.environ["HOME"] = os.environ["HOSHI_HOME"]
    configure(group_policy=sys.argv[1])
    builder = Application.builder

    def redirected() -> Any:
        return builder().base_url(f"{os.environ['TELEGRAM_API_URL']}/bot")

    Application.builder = staticmethod(redirected)  # type: ignore[method-assign]
    sys.argv = ["nanobot", "gateway"]
    (script,) = entry_points(group="console_scripts", name="nanobot")
    script.load()()


if __name__ == "__main__":
    main()
