"""The model's loop for one job: run its tools, tell it the news, ask it again, and check its draft.

The transcript is stored before any tool runs, so a restart goes on from the same step.
"""

import logging
from collections.abc import Mapping

import prompts
from hoshi.agent.model import Block, Model, ModelError, Reply
from hoshi.agent.transcript import Speaker, Transcript, text_block
from hoshi.core.ports import Incident
from hoshi.core.work import TurnKind
from hoshi.gate.claims import claims, without_claims
from hoshi.gate.draft import is_blank, narrates_silence
from hoshi.house import toolbox
from hoshi.house.features import Tool
from hoshi.house.receipts import visible
from hoshi.runtime.backlog import Backlog
from hoshi.runtime.work import drafts
from hoshi.runtime.work.briefing import Briefing
from hoshi.runtime.work.calls import Calls
from hoshi.runtime.work.desk import Desk
from prompts import say

log = logging.getLogger(__name__)

MOST_STEPS, MOST_BACKGROUND_STEPS = 12, 25
MOST_REVISIONS = 3
MOST_WEB_USES = 6
_UNUSABLE = ("schema_enforcement_failed", "model_context_window_exceeded")


class Unable(Exception):
    """The turn cannot go on. `reason` names the line that the asker gets."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Turn:
    def __init__(
        self, desk: Desk, model: Model, tools: Mapping[str, Tool], briefing: Briefing, backlog: Backlog
    ) -> None:
        self._desk = desk
        self._house = desk.house
        self._store = desk.house.store
        self._model = model
        self._briefing = briefing
        self._backlog = backlog
        self._system = prompts.read("system.md").format(name=desk.house.settings.name)
        private = self._store.chats[desk.job.chat].private
        self._definitions = [toolbox.definition(tool, private=private) for tool in tools.values()]
        self._calls = Calls(desk, tools, lambda result: self._record(Speaker.TOOL, [result]))
        self._transcript = Transcript()
        self._steps_left = MOST_BACKGROUND_STEPS if desk.job.brief else MOST_STEPS
        self._revisions_left = MOST_REVISIONS
        self._faults: set[str] = set()

    async def run(self) -> None:
        """Returns when the job has given its answer."""
        await self._begin()
        while True:
            await self._run_tools()
            if self._transcript.ended_with("stay_silent") and not await self._steered():
                if self._conclude(None, ""):
                    return
            else:
                await self._tell_news()
            reply = await self._ask()
            if reply is None:
                continue
            if reply.continues:
                self._record(Speaker.MODEL, reply.blocks)
            elif await self._steered():
                self._revisions_left -= 1
                self._send_back(reply, "held_draft")
            elif self._check(reply):
                return

    async def _begin(self) -> None:
        try:
            self._transcript = Transcript.restored(self._store.jobs.transcript(self._desk.job.id))
        except ValueError:
            log.warning("A job's transcript was unreadable. Its turn starts again from the chat.")
        if not self._transcript.messages:
            await self._open()
            return
        self._steps_left -= self._transcript.steps
        await self._run_tools()
        if self._transcript.takes_text() and not self._transcript.ended_with("stay_silent"):
            self._record(Speaker.CHAT, [text_block(say("turn.resumed", now=self._desk.scope().now))])

    async def _open(self, *, with_files: bool = True) -> None:
        """Build the turn from the chat. Steers that are already here, and a batch, are read as one."""
        desk = self._desk
        batch = any(request.wait for request in desk.in_hand())
        together = [request for request in desk.waiting() if request.steers or (batch and request.wait)]
        if together:
            with self._store.atomic():
                for request in together:
                    desk.take(request, steers=True)
        opening = await self._briefing.opening(desk.in_hand(), with_files=with_files)
        with self._store.atomic(synced=False):
            self._store.jobs.clear_transcript(desk.job.id)
            self._transcript = Transcript()
            self._record(Speaker.CHAT, opening)

    async def _run_tools(self) -> None:
        held = False
        while calls := self._transcript.open_calls():
            call, *others = calls
            if self._calls.writes(call) and (held or await self._steered()):
                held = True
                self._calls.decline(call, say("turn.held"))
            else:
                await self._calls.run(call, others)
        self._revisions_left -= held

    async def _steered(self) -> bool:
        """Whether a correction has come, or turns out to have come once the judge has answered."""
        job = self._desk.job
        if job.brief or job.answered or self._revisions_left <= 0:
            return False
        await self._backlog.verdicts(job.place, after=job.message)
        return any(request.steers for request in self._desk.waiting())

    async def _tell_news(self) -> None:
        """A separate request that is there before the first step waits for a turn of its own."""
        first_step = self._transcript.steps == 0
        news = [request for request in self._desk.waiting() if request.steers or not first_step]
        if news and self._transcript.takes_text():
            blocks = await self._briefing.news(news)
            with self._store.atomic():
                for request in news:
                    self._desk.take(request, steers=request.steers)
                self._record(Speaker.CHAT, blocks)

    async def _ask(self) -> Reply | None:
        """None if the turn had to be built anew."""
        house, job = self._house, self._desk.job
        house.incident(Incident.BUDGET_SPENT, active=house.budget.spent())
        if house.budget.spent():
            raise Unable("budget_spent")
        if self._steps_left <= 0:
            raise Unable("too_many_steps")
        self._steps_left -= 1
        # The tools cannot change within a turn, so the cap is asked for, then enforced by allowing none.
        web_uses = self._transcript.count("server_tool_use")
        must_answer = web_uses > MOST_WEB_USES
        if web_uses == MOST_WEB_USES and self._transcript.takes_text() and self._second_chance("web"):
            self._send_back(None, "enough_web")
        try:
            reply = await self._model.reply(
                self._system, self._definitions, self._transcript.messages, must_answer=must_answer
            )
        except ModelError as error:
            if not error.malformed:
                raise
            has_files = self._transcript.count("image", "document")
            if (has_files or self._transcript.steps) and self._second_chance("malformed"):
                await self._open(with_files=not has_files)
                return None
            raise Unable("file_refused") if has_files else error from None
        house.budget.record(job.chat, "background" if job.brief else job.turn, reply.usage)
        house.incident(Incident.MODEL_DOWN, active=False)
        if reply.stop_reason == "refusal":
            raise Unable("refused")
        # A call that was cut off may have lost half of its arguments.
        if reply.stop_reason in _UNUSABLE or (reply.stop_reason == "max_tokens" and reply.continues):
            return Reply([], reply.stop_reason, reply.usage)
        return reply

    def _check(self, reply: Reply) -> bool:
        """Send a fit draft, and deal with an unfit one as this kind of turn should. True ends the turn."""
        desk, text = self._desk, reply.text
        job = desk.job
        if job.answered or job.turn is not TurnKind.ASKED:
            unwanted = narrates_silence(text) or (job.answered and drafts.repeats_hoshi(desk, text))
            if job.turn is TurnKind.VOLUNTEERED:
                unwanted = not drafts.worth_volunteering(desk, text) or drafts.unbacked_claim(desk, text)
                if unwanted:
                    desk.change(receipts=())
            if unwanted:
                return self._conclude(None, "")
        elif narrates_silence(text):
            if is_blank(text) and (visible(job.receipts) or not (job.brief or desk.in_hand())):
                return self._conclude(None, "")  # the receipts, or a reply already sent, say it all
            fault = "empty" if is_blank(text) else "narrated"
            if self._second_chance(fault):
                return self._send_back(reply, fault)
            if is_blank(text):
                raise Unable("failed")
        if drafts.unbacked_claim(desk, text):
            if self._second_chance("unbacked"):
                return self._send_back(reply, "unbacked")
            scope = desk.scope()
            rest = without_claims(text, scope.message.text)
            return self._conclude(None, rest, aside=scope.words("work.nothing_was_set"))
        if self._calls.failed_writes and claims(text) and self._second_chance("write_failed"):
            return self._send_back(reply, "write_failed")
        return self._conclude(reply, "\n\n".join(filter(None, (text, reply.sources))))

    def _conclude(self, reply: Reply | None, text: str, *, aside: str = "") -> bool:
        """Answer. False if the turn goes on for the one closing nudge about its notebook."""
        job = self._desk.job
        nudge = job.noted and not job.answered and self._steps_left > 0
        with self._store.atomic():
            self._desk.answer(text, aside=aside)
            if nudge:
                self._send_back(reply, "closing")
            else:
                self._desk.close()
        return not nudge

    def _send_back(self, reply: Reply | None, why: str) -> bool:
        with self._store.atomic():
            if reply and reply.text:
                self._record(Speaker.MODEL, reply.blocks)
            self._record(Speaker.CHAT, [text_block(say(f"turn.{why}"))])
        return False

    def _second_chance(self, fault: str) -> bool:
        first_time = fault not in self._faults
        self._faults.add(fault)
        return first_time

    def _record(self, speaker: Speaker, blocks: list[Block]) -> None:
        self._transcript.add(speaker, blocks)
        self._store.jobs.append(self._desk.job.id, speaker, blocks)
