"""A strict, scripted Jev on loopback, for yes/no questions."""

import json
from collections import deque
from dataclasses import dataclass

from aiohttp import web

from tests.standins.server import Refusal, StandIn, require, result_of

MODELS = {"jev-latest": "jev-1.14.0", "jev-preview": "jev-1.16.0"}


@dataclass(frozen=True)
class Junk:
    """A 200 with exactly this body: bytes, or anything that JSON can hold."""

    body: object = b"<html>Welcome</html>"


@dataclass(frozen=True)
class Asked:
    model: str
    state: object
    questions: dict

    @property
    def text(self):
        return self.state if isinstance(self.state, str) else json.dumps(self.state, ensure_ascii=False)


class Jev(StandIn):
    """Answers come from `script(...)`, then from `respond`, a plain or async function of the `Asked`.

    An answer is `Junk`, or a dict of probabilities by question: one left out gets `default`, and None leaves
    it unanswered. Faults and holds are injected on "systemone" or "models".
    """

    key = "ts-stand-in"

    def __init__(self, *, respond=lambda asked: {}, default=0.02, **options):
        super().__init__(**options)
        self.respond, self.default = respond, default
        self.requests = []  # failed ones too
        self.queue = deque()

    def script(self, *answers):
        self.queue.extend(answers)

    async def _read(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            raise Refusal(401, "Invalid API key")
        if (request.method, request.path) == ("GET", "/v1/models"):
            return "models", None
        require((request.method, request.path) == ("POST", "/v1/systemone"), "Not Found", 404)
        body = json.loads(await request.read())
        require(body.keys() == {"model", "state", "questions"}, "send model, state and questions", 422)
        self.requests.append(Asked(**body))
        return "systemone", self.requests[-1]

    async def _answer(self, method, asked):
        if method == "models":
            listed = [{"name": name, "description": name, "release_date": "2026-09-15"} for name in MODELS]
            return web.json_response({"models": listed})
        if asked.model not in (*MODELS, *MODELS.values()):
            raise Refusal(404, f"Unknown model {asked.model}")
        require(isinstance(asked.state, str | dict | list), "state must be text or JSON", 422)
        require(asked.questions, "questions must not be empty", 422)
        for name, question in asked.questions.items():
            require(question.get("type") == "noul", f"{name}: the stand-in takes only yes/no questions", 422)
            require(question.keys() <= {"type", "instructions", "criteria"}, f"{name}: unknown field", 422)
            require((question.get("criteria") or {}).keys() <= {"true", "false"}, f"{name}: criteria", 422)
        sizes = [len(json.dumps(question)) // 4 for question in asked.questions.values()]
        state = len(asked.text) // 4
        require(state + max(sizes) <= 32_000 and state + sum(sizes) <= 64_000, "too many tokens", 422)

        answer = self.queue.popleft() if self.queue else self.respond
        if callable(answer):
            answer = await result_of(answer, asked)
        if isinstance(answer, Junk):
            body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            return web.Response(body=body, content_type="application/json")
        chances = {name: answer.get(name, self.default) for name in asked.questions}
        return web.json_response(
            {
                "model": MODELS.get(asked.model, asked.model),
                "answers": {
                    name: {"type": "noul", "noul": p} for name, p in chances.items() if p is not None
                },
                "usage": {"input_tokens": state + sum(sizes), "output_tokens": len(sizes)},
            }
        )

    def _error(self, refusal, *_):
        headers = {"retry-after": str(refusal.details["retry_after"])} if refusal.details else {}
        return web.json_response({"detail": refusal.message}, status=refusal.status, headers=headers)
