"""Finding out what is wrong with an installation, without disturbing a running bot."""

import asyncio
import os
import shlex
import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path

from hoshi import config
from hoshi.app import checks
from hoshi.app.checks import Finding, Status
from hoshi.app.health import is_running, pulse
from hoshi.config import Settings
from hoshi.core.chats import Chat
from hoshi.core.errors import Problem
from hoshi.core.ports import Incident
from hoshi.store import Store, backups
from hoshi.tools import mcp


async def examine(settings: Settings) -> list[Finding]:
    running = is_running(settings.home)
    stored, groups, contested = _database(settings)
    remote = await asyncio.gather(
        checks.telegram(settings, groups, may_poll=not running), checks.claude(settings), checks.jev(settings)
    )
    return [
        *(finding for findings in remote for finding in findings),
        # A poll of ours would cut the running bot's off, so its own record is read.
        *([checks.second_copy() if contested else _polling(settings)] if running else []),
        _zone(settings),
        *stored,
        *_permissions(settings),
        *_mcp(settings),
    ]


def _database(settings: Settings) -> tuple[list[Finding], list[Chat], bool]:
    """Also the approved groups, and whether the bot has lately met another poller."""
    path = settings.database
    if not path.exists():
        return [Finding("database", Status.OK, f"None yet. It will be {path}.")], [], False
    try:
        backups.check(path)
        store = Store(path)
    except Problem as problem:
        fix = f"Upgrade Hoshi if the file is newer, or `hoshi restore` one from {path.parent / 'backups'}."
        return [Finding("database", Status.FAILED, str(problem), fix)], [], False
    findings = [Finding("database", Status.OK, f"{path} is whole ({path.stat().st_size / 1e6:.1f} MB).")]
    with closing(store):
        if not (settings.owner_id or settings.allowed_chats or store.state.get("owner")):
            fix = "Open the claim link that `hoshi setup` and `hoshi run` print."
            findings.append(Finding("owner", Status.WARNING, "Nobody has claimed the bot.", fix))
        if store.state.get(f"incident:{Incident.BACKUP_FAILED}"):
            fix = f"Make room on the disk, and check that {path.parent / 'backups'} can be written."
            findings.append(Finding("backups", Status.FAILED, "The last daily backup failed.", fix))
        return findings, store.chats.groups(), bool(store.state.get(f"incident:{Incident.SECOND_COPY}"))


def _polling(settings: Settings) -> Finding:
    try:
        return Finding("polling", Status.OK, pulse(settings.home))
    except Problem as problem:
        return Finding(
            "polling", Status.FAILED, str(problem), "Read its log, and check the network and disk."
        )


def _zone(settings: Settings) -> Finding:
    detail = f"{settings.zone.key}, where it is {datetime.now(settings.zone):%H:%M}."
    if settings.zone.key in ("UTC", "Etc/UTC"):
        fix = "Servers and containers start on UTC. If your family lives elsewhere, set HOSHI_TIMEZONE."
        return Finding("time zone", Status.WARNING, detail, fix)
    return Finding("time zone", Status.OK, detail)


def _permissions(settings: Settings) -> list[Finding]:
    if os.name != "posix":
        return []
    home = settings.home
    if home.exists() and not (home.is_dir() and os.access(home, os.W_OK)):
        fix = "Set HOSHI_HOME to a folder that this user owns."
        return [
            Finding("permissions", Status.FAILED, f"{home} is not a folder that Hoshi can write to.", fix)
        ]
    exposed = [path for path in (config.env_file(), home) if path.exists() and path.stat().st_mode & 0o077]
    return [_exposed(path) for path in exposed] or [
        Finding("permissions", Status.OK, "Other users can read neither .env nor the data folder.")
    ]


def _exposed(path: Path) -> Finding:
    fix = f"chmod go-rwx {shlex.quote(str(path))}"
    return Finding("permissions", Status.FAILED, f"{path} is open to this machine's other users.", fix)


def _mcp(settings: Settings) -> list[Finding]:
    """Servers are not started, since starting one may have effects."""
    try:
        servers = mcp.configured(settings.home)
    except Problem as problem:
        return [Finding(mcp.FILE, Status.FAILED, str(problem), "Mend the file, or move it away.")]
    missing = [
        Finding(mcp.FILE, Status.FAILED, f"{name}: {entry.command} is not found.", "Give its full path.")
        for name, entry in servers.items()
        if entry.command and not entry.cwd and not shutil.which(entry.command, path=entry.env.get("PATH"))
    ]
    return missing or ([Finding(mcp.FILE, Status.OK, f"It lists {', '.join(servers)}.")] if servers else [])
