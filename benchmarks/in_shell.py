"""Each subcommand of `hoshi`, in a new process. Stalls are those of the bot that runs meanwhile."""

import asyncio
import re
import resource
import time
from itertools import cycle, islice
from json import dumps, loads

from benchmarks.household import CASES, chatter, export
from benchmarks.rig import HOSHI, NAMES, Rig
from benchmarks.timing import Timing, untimed

EXPORTED, EVALUATED, TYPED = 2000, 100, 10  # messages, cases and lines, at the usual size


async def commands(rig: Rig, scale: int) -> dict[str, Timing]:
    timings = {}
    cases = islice(cycle(map(loads, CASES.read_text(encoding="utf-8").splitlines())), EVALUATED * scale)
    (rig.home / "cases.jsonl").write_text("\n".join(dumps(c | {"id": str(n)}) for n, c in enumerate(cases)))
    (rig.home / "result.json").write_text(export(EXPORTED * scale))
    keyless = {name: rig.env[name] for name in ("PATH", "HOSHI_HOME", "HOSHI_TIMEZONE")}

    async def run(line: str, name: str = "", typed: str = "", env: dict[str, str] = rig.env) -> str:
        began, cpu, pipe = time.perf_counter(), _children_cpu(), asyncio.subprocess.PIPE
        program = await asyncio.create_subprocess_exec(
            *HOSHI[:-1], *line.split(), env=env, cwd=rig.home, stdin=pipe, stdout=pipe, stderr=pipe
        )
        output, errors = await program.communicate(typed.encode())
        fault = f"FAILED: {(errors or output).decode().strip()[-80:]!r}" if program.returncode else ""
        seconds = time.perf_counter() - began
        timings[name or line] = Timing(seconds, _children_cpu() - cpu, *rig.longest_stall(began), fault)
        return output.decode()

    group = rig.groups[0].id
    offered = re.findall(r"^  (\w+)  ", await run("--help"), re.MULTILINE)
    for line in ("replay --help", "health", "doctor", "stats", "stats --chart week.png", "backup copy.db"):
        await run(line)
    await run("", "no command: the tour", env=keyless)
    await run("chat", typed="".join(f"Ana: {line}\n" for line in chatter()[: TYPED * scale]), env=keyless)
    await run("replay result.json")
    await run("replay result.json --html page.html", "replay --html")
    await run("eval cases.jsonl --judge local")
    await run(f"calibrate result.json --person {NAMES[0]}", "calibrate")
    await run(f"export {group} --output chat.json", "export")
    await _label_one(rig)
    await run("labels labels.jsonl")
    await run(f"forget {group} --yes", "forget")
    timings["run (to first answer)"] = Timing(await rig.first_answer(rig.groups[1]), rig.cpu_seconds())
    await rig.terminate()
    await run("restore copy.db")
    await run("setup")
    return timings | untimed(offered, timings)


async def _label_one(rig: Rig) -> None:
    owner = rig.people[0]
    chat = rig.telegram.private(owner)
    rig.jev.script({"for_hoshi": 0.4})
    rig.groups[1].say(owner, chatter()[0])
    await asyncio.sleep(1)
    await rig.ask(chat, "/label")
    chat.press(owner, chat.last, chat.last.buttons[0])
    await asyncio.sleep(1)


def _children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
