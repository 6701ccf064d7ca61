"""The reminders that a chat has coming, for the model and for /reminders."""

from dataclasses import replace

from hoshi.core.posts import Button, Post
from hoshi.core.words import clip
from hoshi.house import House
from hoshi.house.features import Result, Scope, Tap
from hoshi.store.reminders import Reminder
from hoshi.tools.pages import Page, confirm, in_rows, numbers
from hoshi.tools.reminders.setting import MAX_REMINDERS, Setter
from hoshi.tools.reminders.wording import for_model, when
from hoshi.tools.texts import plain
from prompts import say

PAGE = 10
FOR_MODEL = 60


class Listing:
    def __init__(self, house: House, setter: Setter) -> None:
        self._house = house
        self._reminders = house.store.reminders
        self._setter = setter

    def list_reminders(self, scope: Scope, containing: str = "") -> Result:
        coming = [*self._returning(scope), *self._reminders.pending(scope.chat.id, MAX_REMINDERS)]
        wanted = plain(containing)
        found = [reminder for reminder in coming if wanted in plain(reminder.text)] if wanted else coming
        if coming and not found:  # it may be there in another language
            found, head = coming, [say("results/reminders.no_match")]
        else:
            head = []
        lines = head + [for_model(scope, reminder, limit=120) for reminder in found[:FOR_MODEL]]
        if len(found) > FOR_MODEL:
            lines.append(say("results/reminders.more", count=len(found) - FOR_MODEL))
        return Result("\n".join(lines) or say("results/reminders.none"))

    def command(self, scope: Scope, words: str) -> Post:
        return self._page(scope, 0)

    def turn(self, scope: Scope, argument: str) -> Tap:
        return Tap(post=self._page(scope, *numbers(argument, 1)))

    def cancel(self, scope: Scope, argument: str) -> Tap:
        id, page = numbers(argument, 2)
        if not self._reminders.count(id=id, chat=scope.chat.id):
            return Tap(scope.words("core.gone"), self._page(scope, page))
        confirm(self._house, scope, lambda: self._setter.cancel_reminders(scope, [id]))
        return Tap(post=self._page(scope, page))

    def _returning(self, scope: Scope) -> list[Reminder]:
        """One-offs that have fired and will come back, as if they were due then."""
        firings = self._house.store.firings.returning_in(scope.chat.id)
        pairs = ((self._reminders[firing.reminder], firing.again) for firing in firings)
        return [replace(reminder, due=again) for reminder, again in pairs if reminder.due is None]

    def _page(self, scope: Scope, number: int) -> Post:
        returning = self._returning(scope)
        page = Page(number, PAGE, len(returning) + self._reminders.count_pending(scope.chat.id))
        if not page.total:
            return Post(f"{scope.words('reminders.none')}\n{scope.words('reminders.usage')}")
        shown = returning[page.start : page.start + PAGE]
        shown += self._reminders.pending(
            scope.chat.id, PAGE - len(shown), max(page.start - len(returning), 0)
        )
        lines, buttons = [], []
        for place, reminder in enumerate(shown, page.start + 1):
            lines.append(f"{place}. {clip(reminder.text, 80)} — {when(scope, reminder)}")
            label = scope.words("reminders.cancel", place=place, text=clip(reminder.text, 16))
            buttons.append(Button(label, f"unremind:{reminder.id}:{page.number}"))
        title = scope.words("reminders.title", count=page.total)
        return Post("\n".join(lines), title, buttons=in_rows(buttons, 2) + page.arrows("reminders"))
