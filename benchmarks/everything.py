"""Times every chat command, tool and shell command, and finds where one process runs out. Linux only.

Each runs at the usual size and at ten times it, for the first time in its process, so lazy imports count.
"""

import argparse
import asyncio
from collections.abc import Awaitable, Callable

from benchmarks import in_chat, in_shell, load
from benchmarks.household import furnish
from benchmarks.rig import WATCHED_HOSHI, Rig, rigged
from benchmarks.timing import Timing

SCALES = (1, 10)
MESSAGES, REMINDERS, THINGS, EVENTS = 10_000, 20, 25, 50  # in each group, at the usual size
RATES = (100, 150, 200, 300, 400, 600)
STALL_LIMIT = 0.05
_LEGEND = f"""Left: {in_chat.GROUPS} groups, each with {MESSAGES:,} messages, {REMINDERS} reminders, \
{THINGS} facts, {THINGS} list items and {EVENTS} events.
Right: ten times that, with inputs ten times as large. All figures are milliseconds.
A stall is the bot's longest wait for its event loop, and may be {STALL_LIMIT * 1000:.0f} ms.
If one is far above its CPU time, the disk or other work on the machine held it up."""
Part = Callable[[Rig, int], Awaitable[dict[str, Timing]]]


async def at_scale(part: Part, scale: int) -> dict[str, Timing]:
    async with rigged(WATCHED_HOSHI, groups=in_chat.GROUPS) as rig:
        furnish(rig, messages=MESSAGES * scale, reminders=REMINDERS * scale, things=THINGS * scale)
        await rig.start()
        for group in rig.groups:
            await in_chat.import_calendar(rig, group, EVENTS * scale, "Practice")
        await rig.terminate()
        await rig.start()
        await asyncio.sleep(2)
        return await part(rig, scale)


async def report(title: str, part: Part) -> None:
    usual, large = [await at_scale(part, scale) for scale in SCALES]
    print(f"\n{title:34}" + f"{'time':>8}{'CPU':>7}{'stall':>7}{'CPU':>5} |" * len(SCALES))
    for name in usual:
        both = usual[name], large[name]
        cells = (
            f"{t.seconds * 1000:8.0f}{t.cpu * 1000:7.0f}{t.stall * 1000:7.0f}{t.stall_cpu * 1000:5.0f} |"
            for t in both
        )
        notes = ["STALLS" * any(t.stall > STALL_LIMIT for t in both), *{t.fault for t in both}]
        print(f"{name:34}{''.join(cells)}", *filter(None, notes), flush=True)


async def run(parts: list[str]) -> None:
    print(_LEGEND)
    if "chat" in parts:
        await report("Chat commands and buttons", in_chat.commands)
    if "tools" in parts:
        await report("Tools, from mention to reply", in_chat.tools)
    if "shell" in parts:
        await report("Shell, beside the running bot", in_shell.commands)
    if "limit" in parts:
        print(f"\nMessages a second over {load.GROUPS} groups, {load.DIRECT_A_SECOND} of them mentions")
        for rate in RATES:
            borne = await load.bear(rate)
            print(f"{rate:5} {'keeps up' if borne.kept_up else 'RUNS OUT'}: {borne}", flush=True)
            if not borne.kept_up:
                break


def main() -> None:
    parts = ["chat", "tools", "shell", "limit"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everything", description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    asyncio.run(run(parser.parse_args().only or parts))


if __name__ == "__main__":
    main()
