"""The one place that wires things together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from random import Random

from hoshi import stats
from hoshi.agent.model import Model
from hoshi.core.events import Identity
from hoshi.core.ports import Judge, Transcriber
from hoshi.house import House
from hoshi.house.features import Feature
from hoshi.judges.panel import Panel
from hoshi.runtime import Runtime
from hoshi.runtime.workshop import Workshop
from hoshi.tools import brief, calendar, forget, lists, mcp, memory, reminders, upkeep


@dataclass(frozen=True)
class Minds:
    panel: Panel
    model: Model | None


def features(house: House) -> list[Feature]:
    modules = (reminders, lists, calendar, memory, mcp, brief, forget, upkeep)
    return [*(module.feature(house) for module in modules), stats.feature(house, calendar.coming)]


def _embedded_judge() -> Judge:
    from hoshi.judges.embedded import EmbeddedJudge

    return EmbeddedJudge()


@asynccontextmanager
async def minds(house: House) -> AsyncIterator[Minds]:
    """The judges and the main model. An SDK is imported only if its key is set, since each takes a while."""
    settings = house.settings
    model: Model | None = None
    hosted: dict[str, Judge] = {}
    async with AsyncExitStack() as clients:
        if settings.anthropic_key:
            from hoshi.agent.claude import Claude, connect
            from hoshi.judges.claude import ClaudeJudge

            client = await clients.enter_async_context(connect(settings))
            model = Claude(client, settings.model, web=settings.web)
            hosted["claude"] = ClaudeJudge(
                client, settings.judge_model if settings.judge == "claude" else None
            )
        if settings.judge == "jev":
            from hoshi.judges.jev import JevJudge

            hosted["jev"] = jev = JevJudge(settings, settings.judge_model)
            await clients.enter_async_context(jev.client)
        stand_in = hosted.get("claude") if settings.judge == "jev" else None
        panel = Panel(house, _embedded_judge, hosted.get(settings.judge), stand_in)
        if panel.hosted is None:
            _ = panel.embedded  # loaded now, and not while the first message waits
        yield Minds(panel, model)


@asynccontextmanager
async def running(
    house: House,
    identity: Identity,
    *,
    transcriber: Transcriber | None = None,
    workshop: Workshop | None = None,
    with_features: Sequence[Feature] | None = None,
    random: Random | None = None,
) -> AsyncIterator[Runtime]:
    """The production runtime, started, on whatever channel and clock the house has."""
    async with minds(house) as mind:
        runtime = Runtime(
            house,
            identity,
            mind.panel,
            features(house) if with_features is None else with_features,
            model=mind.model,
            transcriber=transcriber,
            workshop=workshop,
            random=random,
        )
        try:
            runtime.start()
            yield runtime
        finally:
            await runtime.close()
