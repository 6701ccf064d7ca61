"""The daily cap on model spending."""

import logging
from datetime import datetime

from hoshi.config import Settings
from hoshi.core.errors import StoreError
from hoshi.core.money import Usage
from hoshi.core.ports import Clock
from hoshi.store import Store
from hoshi.store.bookkeeping import Expense

log = logging.getLogger(__name__)


class Budget:
    """One cap for the whole installation. Its day starts at midnight in the default zone."""

    def __init__(self, store: Store, settings: Settings, clock: Clock) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._day: datetime | None = None
        self._today_usd = 0.0

    def spent(self) -> bool:
        local = self._clock.now().astimezone(self._settings.zone)
        midnight = local.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        if midnight != self._day:
            self._day, self._today_usd = midnight, self._store.spending.total(midnight)
        return self._today_usd >= self._settings.daily_budget_usd

    def record(self, chat: int, purpose: str, usage: Usage) -> None:
        """Never raises: a reply that has been paid for is worth keeping, and the cap still counts it."""
        self._today_usd += usage.usd
        try:
            known = chat if self._store.chats.count(id=chat) else None  # it may have been forgotten meanwhile
            expense = Expense(chat=known, at=self._clock.now(), purpose=purpose, usd=usage.usd, usage=usage)
            with self._store.atomic(synced=False):
                self._store.spending.add(expense)
        except StoreError as error:
            log.warning("Could not record a model call's cost. %s", error)
