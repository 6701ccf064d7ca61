"""Claude's cheapest model as the judge. Its probabilities are its own estimates, not measured ones."""

import json
from typing import Any, cast

import anthropic

import prompts
from hoshi.agent.claude import CACHE, usage_of
from hoshi.core.decisions import Scene, Verdict
from hoshi.judges.questions import checked, questions, state

DEFAULT_MODEL = "claude-haiku-5-5"


class ClaudeJudge:
    name = "claude"

    def __init__(self, client: anthropic.AsyncAnthropic, model: str | None = None) -> None:
        self._client = client.with_options(max_retries=0)
        self.model = model or DEFAULT_MODEL

    async def judge(self, scene: Scene) -> Verdict:
        asked = questions(busy=bool(scene.busy))
        lines = (prompts.say("judge.question", name=name, **words) for name, words in asked.items())
        system = "\n".join((prompts.say("judge.instructions"), *lines))
        schema = {
            "type": "object",
            "properties": {name: {"type": "number"} for name in asked},
            "required": list(asked),
            "additionalProperties": False,
        }
        # Only Haiku can do without thinking, which would spend the gate's few seconds.
        quick = "haiku" in self.model
        message = await self._client.messages.create(
            model=self.model,
            max_tokens=200 if quick else 2000,
            thinking={"type": "disabled"} if quick else anthropic.omit,
            system=cast(Any, [{"type": "text", "text": system, "cache_control": CACHE}]),
            output_config={"format": {"type": "json_schema", "schema": schema}},
            messages=[{"role": "user", "content": json.dumps(state(scene), ensure_ascii=False)}],
        )
        usage = usage_of(message, self.model)
        try:
            given = dict(json.loads("".join(block.text for block in message.content if block.type == "text")))
        except (ValueError, TypeError):
            given = {}
        return Verdict(checked(given, scene), self.model, usage)
