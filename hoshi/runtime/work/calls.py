"""Carrying out one tool call. Every call gets a result, stored together with whatever it wrote."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from hoshi.agent.model import Block
from hoshi.agent.transcript import Call, result_block
from hoshi.core.errors import Refused, StoreError
from hoshi.core.words import Words
from hoshi.core.work import Receipt, TurnKind
from hoshi.house import toolbox
from hoshi.house.features import Effect, Result, Scope, Tool
from hoshi.runtime.work.desk import Desk
from hoshi.runtime.work.offers import offer
from prompts import say

log = logging.getLogger(__name__)

_DELETIONS_WITHOUT_A_TAP = 1
_LONGEST_RESULT = 30_000


class Calls:
    def __init__(self, desk: Desk, tools: Mapping[str, Tool], record: Callable[[Block], None]) -> None:
        self._desk = desk
        self._house = desk.house
        self._tools = tools
        self._record = record
        self.failed_writes: set[str] = set()  # the tools whose latest call did not go through

    def writes(self, call: Call) -> bool:
        return call.name in self._tools and self._tools[call.name].effect is not Effect.READ

    def decline(self, call: Call, text: str) -> None:
        with self._house.store.atomic():
            self._record(result_block(call, text, error=True))

    async def run(self, call: Call, others: list[Call]) -> None:
        """`others` are the calls still to come in this step, whose deletions count with this one's."""
        tool = self._tools.get(call.name)
        if tool is None or (
            self._desk.job.turn is TurnKind.VOLUNTEERED and self.writes(call) and not tool.preview
        ):
            self.decline(call, say("turn.unknown_tool"))
        elif any(receipt.subject == f"call {call.id}" for receipt in self._desk.job.receipts):
            self.decline(call, say("turn.unknown_outcome"))
        else:
            try:
                await self._attempt(tool, call, others)
            except StoreError:
                raise
            except Exception as error:
                self._desk.refresh()
                if tool.preview:
                    self.failed_writes.add(call.name)
                if not isinstance(error, Refused):
                    log.exception("The %s tool failed.", call.name)
                unsure = tool.effect is Effect.OUTSIDE
                failed = say("turn.unknown_outcome" if unsure else "turn.tool_failed")
                self.decline(
                    call, Words()(error.key, **error.values) if isinstance(error, Refused) else failed
                )

    async def _attempt(self, tool: Tool, call: Call, others: list[Call]) -> None:
        scope, job = self._desk.scope(), self._desk.job
        arguments = toolbox.checked(tool, call.arguments)
        preview = toolbox.preview(tool, scope, arguments)
        deletions = job.deletions + preview.deletions
        in_bulk = preview.deletions and deletions + self._deletions(scope, others) > _DELETIONS_WITHOUT_A_TAP
        unasked = job.turn is TurnKind.VOLUNTEERED and tool.effect is not Effect.READ
        if tool.needs_tap or in_bulk or unasked:
            with self._house.store.atomic():
                offered = offer(self._house, scope, call, preview.text)
                self._keep(call, deletions, Result(say("turn.offered"), (offered,)))
            return
        if tool.effect is Effect.OUTSIDE:
            # It stands until the result replaces it, so a crash or stop in between is reported, not retried.
            doubt = Receipt(scope.words("work.may_have_run", summary=preview.text), f"call {call.id}")
            self._desk.add_receipts([doubt])
        await toolbox.call(self._house, tool, scope, arguments, partial(self._keep, call, deletions))

    def _keep(self, call: Call, deletions: int, result: Result) -> None:
        self.failed_writes.discard(call.name)
        receipts = result.receipts
        if self._tools[call.name].effect is Effect.OUTSIDE and all(receipt.is_change for receipt in receipts):
            receipts = (Receipt("", f"call {call.id}"), *receipts)
        if receipts or deletions:
            self._desk.change(receipts=(*self._desk.job.receipts, *receipts), deletions=deletions)
        self._record(result_block(call, result.text[:_LONGEST_RESULT], extra=result.blocks))

    def _deletions(self, scope: Scope, calls: list[Call]) -> int:
        total = 0
        for call in filter(self.writes, calls):
            tool = self._tools[call.name]
            with suppress(Refused):  # it will be refused in its own turn
                total += toolbox.preview(tool, scope, toolbox.checked(tool, call.arguments)).deletions
        return total
