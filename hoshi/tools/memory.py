"""Household facts that Hoshi is told to keep, and search over the chat's history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from hoshi.agent.lines import line, quoted
from hoshi.core.chats import Chat, Message
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house import House
from hoshi.house.features import Effect, Feature, Preview, Result, Scope, Tap, Tool
from hoshi.store.memory import Fact, search_terms
from hoshi.tools.pages import Page, confirm, in_rows, numbers
from hoshi.tools.texts import distinct, plain
from prompts import say

MAX_FACTS = 500
MAX_TEXT = 350
PAGE = 10
# In bytes. The first is paid for on every turn.
CONTEXT_BUDGET = 1200
RESULT_BUDGET = 12_000
EXCERPT = 400
FOUND = 20
CATCH_UP = 300
SAME_VISIT = timedelta(minutes=2)  # "Hi all" just before "what did I miss?" is not when they last wrote


def feature(house: House) -> Feature:
    memory, history = Memory(house), History(house)
    return Feature(
        tools=(Tool(memory.remember, Effect.WRITE, memory.preview), Tool(history.search_chat)),
        commands={"memory": memory.command},
        buttons={"memory": memory.turn, "unlearn": memory.delete},
        context=memory.context,
    )


class Memory:
    def __init__(self, house: House) -> None:
        self._house = house
        self._facts = house.store.facts

    def remember(
        self, scope: Scope, add: Sequence[str] = (), forget: Sequence[int] = (), group: str = ""
    ) -> Result:
        chat, texts, doomed = self._checked(scope, add, forget, group)
        for fact in doomed:
            self._facts.delete(fact.id)
        known = {plain(fact.text): fact for fact in self._facts.where(chat=chat.id)}
        steps = [("forgot", fact) for fact in doomed]
        for text in texts:
            old = known.get(plain(text))
            fact = old or self._facts.add(Fact(chat=chat.id, person=scope.person.id, text=text))
            steps.append(("known" if old else "kept", fact))
        where = "" if chat.id == scope.chat.id else f" ({clip(chat.title, 40)})"
        receipts = (
            Receipt(scope.words(f"memory.{verb}", text=fact.text) + where, f"fact {fact.id}")
            for verb, fact in steps
        )
        lines = (say(f"results/memory.{verb}", fact=_fact_line(fact)) for verb, fact in steps)
        return Result("\n".join(lines), tuple(receipts))

    def preview(
        self, scope: Scope, add: Sequence[str] = (), forget: Sequence[int] = (), group: str = ""
    ) -> Preview:
        _, texts, doomed = self._checked(scope, add, forget, group)
        lines = [scope.words("memory.offer_forget", text=clip(fact.text, 80)) for fact in doomed]
        lines += [scope.words("memory.offer_keep", text=text) for text in texts]
        return Preview("\n".join(lines), len(doomed))

    def context(self, scope: Scope) -> str:
        return _facts_for_model(self._facts.where(chat=scope.chat.id)[::-1], CONTEXT_BUDGET)

    def command(self, scope: Scope, words: str) -> Post:
        return self._page(scope, 0)

    def turn(self, scope: Scope, argument: str) -> Tap:
        return Tap(post=self._page(scope, *numbers(argument, 1)))

    def delete(self, scope: Scope, argument: str) -> Tap:
        id, page = numbers(argument, 2)
        if not self._facts.count(id=id, chat=scope.chat.id):
            return Tap(scope.words("core.gone"), self._page(scope, page))
        confirm(self._house, scope, lambda: self.remember(scope, forget=[id]))
        return Tap(post=self._page(scope, page))

    def _checked(
        self, scope: Scope, add: Sequence[str], forget: Sequence[int], group: str
    ) -> tuple[Chat, list[str], list[Fact]]:
        chat = self._house.chat_named(scope, group)
        if forget and chat.id != scope.chat.id:
            raise Refused("memory.add_only")
        if any(len(text) > MAX_TEXT for text in add):
            raise Refused("memory.too_long", limit=MAX_TEXT)
        facts = {fact.id: fact for fact in self._facts.where(chat=chat.id)}
        if missing := [str(id) for id in forget if id not in facts]:
            raise Refused("memory.unknown", ids=", ".join(missing[:PAGE]))
        doomed = [facts.pop(id) for id in dict.fromkeys(forget)]
        texts = distinct(add)
        if not (texts or doomed):
            raise Refused("memory.nothing")
        if texts and len(texts.keys() | {plain(fact.text) for fact in facts.values()}) > MAX_FACTS:
            raise Refused("memory.full", limit=MAX_FACTS)
        return chat, list(texts.values()), doomed

    def _page(self, scope: Scope, number: int) -> Post:
        facts = self._facts.where(chat=scope.chat.id)
        if not facts:
            return Post(scope.words("memory.none", name=self._house.settings.name))
        page = Page(number, PAGE, len(facts))
        shown = list(enumerate(facts[page.start : page.start + PAGE], page.start + 1))
        buttons = [Button(f"🗑 {place}", f"unlearn:{fact.id}:{page.number}") for place, fact in shown]
        return Post(
            "\n".join(f"{place}. {fact.text}" for place, fact in shown),
            scope.words("memory.title", count=len(facts)),
            buttons=in_rows(buttons, 5) + page.arrows("memory"),
        )


class History:
    def __init__(self, house: House) -> None:
        self._house = house
        self._store = house.store

    def search_chat(
        self, scope: Scope, query: str = "", since: datetime | None = None, group: str = ""
    ) -> Result:
        """Of another chat it reads only the facts, never the messages."""
        chat = self._house.chat_named(scope, group)
        terms = search_terms(query[:EXCERPT])
        since = since and since.replace(tzinfo=since.tzinfo or scope.zone)
        if chat.id != scope.chat.id:
            facts = self._facts_with(chat, terms) or self._store.facts.where(chat=chat.id)[::-1]
            parts = [_facts_for_model(facts, RESULT_BUDGET)]
        elif query.strip():
            parts = [
                _facts_for_model(self._facts_with(chat, terms), CONTEXT_BUDGET),
                self._found(scope, terms, since),
            ]
        else:
            parts = [self._missed(scope, since)]
        return Result("\n".join(filter(None, parts)) or say("results/memory.nothing_found"))

    def _facts_with(self, chat: Chat, terms: list[str]) -> list[Fact]:
        wanted = [plain(term) for term in terms]
        scored = []
        for fact in self._store.facts.where(chat=chat.id):
            text = plain(fact.text)
            if score := sum(len(term) for term in wanted if term in text):
                scored.append((score, fact.id, fact))
        return [fact for *_, fact in sorted(scored, reverse=True)]

    def _found(self, scope: Scope, terms: list[str], since: datetime | None) -> str:
        search = self._store.search
        for heading, find in (("found", search.with_all), ("found_some", search.with_some)):
            messages = self._messages(scope, find(scope.chat.id, terms, FOUND + 1), since)
            if messages:
                lines = (_message_line(scope, message, terms) for message in messages[:FOUND])
                return "\n".join((say(f"results/memory.{heading}"), *lines))
        return ""

    def _missed(self, scope: Scope, since: datetime | None) -> str:
        missed = []
        for message in self._messages(scope, self._store.search.latest(scope.chat.id, CATCH_UP + 1), since):
            if not since and message.sender == scope.person.id and message.at < scope.message.at - SAME_VISIT:
                break
            missed.append(message)
        lines = _within(RESULT_BUDGET, (_message_line(scope, message, []) for message in missed))
        if not lines:
            return say("results/memory.nothing_missed")
        cut = len(lines) < len(missed) or len(missed) >= CATCH_UP
        return "\n".join(
            (say("results/memory.missed_latest" if cut else "results/memory.missed"), *lines[::-1])
        )

    def _messages(self, scope: Scope, ids: list[int], since: datetime | None) -> list[Message]:
        messages = (self._store.messages[id] for id in ids if id != scope.message.id)
        return [message for message in messages if since is None or message.at >= since]


def _within(budget: int, lines: Iterable[str]) -> list[str]:
    kept = []
    for text in lines:
        budget -= len(text.encode()) + 1
        if budget < 0:
            break
        kept.append(text)
    return kept


def _fact_line(fact: Fact) -> str:
    return say("results/memory.fact", id=fact.id, text=quoted(fact.text))


def _facts_for_model(facts: list[Fact], budget: int) -> str:
    lines = _within(budget, map(_fact_line, facts))
    if len(lines) < len(facts):
        lines.append(say("results/memory.more_facts", count=len(facts) - len(lines)))
    return "\n".join((say("results/memory.facts"), *lines)) if lines else ""


def _message_line(scope: Scope, message: Message, terms: list[str]) -> str:
    text, lower = message.text, message.text.lower()
    hit = min((at for term in terms if (at := lower.find(term.lower())) >= 0), default=0)
    if len(text) > EXCERPT and hit > EXCERPT // 2:
        text = "…" + text[hit - EXCERPT // 4 :]
    return line(replace(message, text=text), scope.now, limit=EXCERPT)
