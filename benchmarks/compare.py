"""Hoshi beside a bare loop on the same SDKs, and beside nanobot, all on loopback stand-ins. Linux only.

For nanobot, give the Python of an environment of its own, made with
    pip install nanobot-ai 'python-telegram-bot[socks,webhooks]' 'python-socks[asyncio]<3'
The run then has no network but loopback, so TIKTOKEN_CACHE_DIR must already hold tiktoken's cl100k_base.
"""

import argparse
import asyncio
import os
import shutil
import socket
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from statistics import median

from benchmarks import day, load
from benchmarks.household import furnish
from benchmarks.rig import BARE, HOSHI, Rig, nanobot, rigged

GROUPS, TURNS, STARTS = 10, 50, 3
_REST_SECONDS = 0.06  # between any two questions: what one bot does after answering must not slow the next
_LOOPBACK_ONLY = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")


@dataclass(frozen=True, slots=True)
class Figures:
    milliseconds: float
    kilobytes: float
    mebibytes: float
    start_seconds: float


# Not measured in this run: nanobot 0.3.5 on two cores, against stand-ins like these.
RECORDED = Figures(milliseconds=265, kilobytes=29.9, mebibytes=181, start_seconds=1.5)


def row(measure: str, met: bool | None, *lines: str) -> None:
    verdict = "no peer" if met is None else "met" if met else "MISSED"
    print(f"\n{verdict:8}{measure}", *lines, sep="\n" + " " * 10, flush=True)


async def take_turns(rigs: Sequence[Rig]) -> list[Figures]:
    """The bots are asked in turn, so noise falls on all alike, and in ten groups, within flood limits."""
    answers: dict[Rig, list[float]] = {rig: [] for rig in rigs}
    starts: dict[Rig, list[float]] = {rig: [] for rig in rigs}
    for rig in rigs:
        await rig.start()
    for turn in range(STARTS):
        for rig in rigs:
            starts[rig].append(await rig.first_answer(rig.groups[turn]))
            await asyncio.sleep(1)
    for turn in range(TURNS):
        for rig in rigs:
            answers[rig].append(await rig.ask(rig.groups[turn % GROUPS]))
            await asyncio.sleep(_REST_SECONDS)
    return [
        Figures(
            median(answers[rig]) * 1000, rig.model.sent[0].size / 1000, rig.mebibytes(), median(starts[rig])
        )
        for rig in rigs
    ]


async def memory_after_chart(rig: Rig) -> float | None:
    group = rig.groups[0]
    await rig.ask(group, "/stats")
    await asyncio.sleep(2)
    return rig.mebibytes() if any(post.file for post in group.posts) else None


async def compare(python: str | None, peer: str) -> None:
    async with AsyncExitStack() as stack:
        commands = [HOSHI, HOSHI, BARE, *([nanobot(python)] if python else [])]
        rigs = [await stack.enter_async_context(rigged(command, groups=GROUPS)) for command in commands]
        furnish(rigs[1], messages=1_000_000 // GROUPS, reminders=10_000 // GROUPS, things=100)
        ours, full, bare, *measured = await take_turns(rigs)
        theirs = measured[0] if measured else RECORDED
        prefixes = {sent.prefix for rig in rigs[:2] for sent in rig.model.sent}
        charted = await memory_after_chart(rigs[0])

    row(
        f"Mention to reply sent, median of {TURNS}: at most 5× the bare loop, and a tenth of nanobot",
        ours.milliseconds <= min(5 * bare.milliseconds, theirs.milliseconds / 10),
        f"Hoshi {ours.milliseconds:.1f} ms",
        f"bare loop {bare.milliseconds:.1f} ms: {ours.milliseconds / bare.milliseconds:.2f}×",
        f"{peer} {theirs.milliseconds:.1f} ms: {ours.milliseconds / theirs.milliseconds:.3f}×",
    )
    row(
        "Request for a one-line question: at most 14 KB, with a prefix that stays byte-identical",
        max(ours.kilobytes, full.kilobytes) <= 14 and len(prefixes) == 1,
        f"Hoshi {ours.kilobytes:.1f} KB in an empty chat",
        f"Hoshi {full.kilobytes:.1f} KB in a lived-in one (full history, facts, lists and notebook)",
        f"distinct prefixes over all turns, groups and restarts: {len(prefixes)}",
        f"{peer} {theirs.kilobytes:.1f} KB in an empty chat: {ours.kilobytes / theirs.kilobytes:.2f}×",
    )
    await compare_days(python, peer)
    row(
        f"Memory after {TURNS} turns, and after the weekly chart: at most 1.35× the bare loop",
        charted is not None and max(ours.mebibytes, charted) <= 1.35 * bare.mebibytes,
        f"bare loop {bare.mebibytes:.0f} MiB, {peer} {theirs.mebibytes:.0f} MiB",
        f"Hoshi {ours.mebibytes:.0f} MiB: {ours.mebibytes / bare.mebibytes:.2f}×",
        f"after the chart {charted:.0f} MiB: {charted / bare.mebibytes:.2f}×" if charted else "no chart came",
    )
    row(
        f"Start to first answer, median of {STARTS} restarts: faster than nanobot",
        ours.start_seconds < theirs.start_seconds,
        f"Hoshi {ours.start_seconds:.2f} s, bare loop {bare.start_seconds:.2f} s",
        f"{peer} {theirs.start_seconds:.2f} s: {ours.start_seconds / theirs.start_seconds:.2f}×",
    )
    borne = await load.bear(100)
    row(
        f"100 messages a second over {load.GROUPS} groups: none lost or failed open, answers within 0.5 s",
        borne.kept_up,
        f"for {load.SECONDS} s, {load.DIRECT_A_SECOND}% of them mentions, with a judge that takes 200 ms",
        str(borne),
    )
    row(
        "A million stored messages and 10,000 reminders: answers within 1.5× of an empty database",
        full.milliseconds <= 1.5 * ours.milliseconds,
        f"{full.milliseconds:.1f} ms: {full.milliseconds / ours.milliseconds:.2f}×",
        f"start to first answer {full.start_seconds:.2f} s, memory {full.mebibytes:.0f} MiB",
    )
    print(
        "\nHoshi has its defaults, both keys, and no outside calendar or MCP server. Each bot was restarted."
    )
    print(textwrap.fill(day.ASSUMPTIONS, 110))


async def compare_days(python: str | None, peer: str) -> None:
    judges = ("jev", "claude")
    days = [day.live(HOSHI, judge) for judge in judges]
    days += [day.live(nanobot(python, hears_everything=True), None)] if python else []
    bills = await asyncio.gather(*days)
    theirs = bills.pop() if python else None
    lines = [
        f"Hoshi with the {judge} judge ${bill.usd:.3f} (${bill.judge_usd:.3f} of it judging, "
        f"{bill.main_calls} main calls)" + (f": {bill.usd / theirs.usd:.3f}×" if theirs else "")
        for judge, bill in zip(judges, bills, strict=True)
    ]
    if theirs:
        grown = f"the last of {theirs.last_request / 1000:.0f} KB"
        lines.append(f"{peer} ${theirs.usd:.3f} ({theirs.main_calls} main calls, {grown})")
    met = all(bill.usd <= theirs.usd / 5 for bill in bills) if theirs else None
    row("Model spend on a family's day: a fifth of a peer that hears everything", met, *lines)


def _run(*command: str) -> str:
    """Its output. If it fails, the run ends with its last words."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"nanobot cannot be run here: {done.stderr.strip().splitlines()[-1]}\n\n{__doc__}")
    return done.stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare", description=__doc__)
    parser.add_argument("--nanobot", metavar="PYTHON", help="the Python that has nanobot installed")
    given = parser.parse_args().nanobot
    if not given:
        print("Without --nanobot, its figures are those recorded earlier for 0.3.5, on another machine.")
        asyncio.run(compare(None, "nanobot (recorded)"))
        return
    python = os.path.abspath(shutil.which(given) or parser.error(f"{given} is not a program"))  # noqa: PTH100
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        _run("env", *_LOOPBACK_ONLY, "true")
        os.execvp("unshare", [*_LOOPBACK_ONLY, *sys.orig_argv])
    version = _run(python, "-c", "from importlib.metadata import version; print(version('nanobot-ai'))")
    _run(python, "-c", "import python_socks, telegram, tiktoken; tiktoken.get_encoding('cl100k_base')")
    asyncio.run(compare(python, f"nanobot {version}"))


if __name__ == "__main__":
    main()
