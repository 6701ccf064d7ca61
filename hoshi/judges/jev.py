"""TypeSafe's Jev as the judge."""

from typesafe_sdk import AsyncTypeSafeClient, Noul, RetryPolicy

from hoshi.config import Settings
from hoshi.core.decisions import Scene, Verdict
from hoshi.core.money import Usage
from hoshi.judges.questions import checked, questions, state

# Pinned, because `jev-latest` moves and would shift the gate unannounced.
DEFAULT_MODEL = "jev-1.14.0"


class JevJudge:
    name = "jev"

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.model = model or DEFAULT_MODEL
        self.client = AsyncTypeSafeClient(
            api_key=settings.typesafe_key,
            base_url=settings.typesafe_url,
            model=self.model,
            retry=RetryPolicy(max_retries=0),
            compression=False,
        )

    async def judge(self, scene: Scene) -> Verdict:
        asked = {
            name: Noul(instructions=words["ask"], criteria={"true": words["yes"], "false": words["no"]})
            for name, words in questions(busy=bool(scene.busy)).items()
        }
        response = await self.client.system_one(state=state(scene), questions=asked)
        usage = Usage(response.model, response.usage.input_tokens or 0, response.usage.output_tokens or 0)
        return Verdict(
            checked({name: a.noul for name, a in response.nouls.items()}, scene), response.model, usage
        )
