"""Household facts, and the search index over chat history."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from hoshi.store.database import Database
from hoshi.store.table import Table

_UNSPACED = "\u3040-\u9fff"  # the same range as in the `searchable` view
_MAX_TERMS = 12
_SAMPLE = 200
_MERGE_PAGES = 16


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    id: int = 0
    chat: int
    person: int
    text: str


class Facts(Table[Fact]):
    name = "facts"
    record = Fact


def search_terms(query: str) -> list[str]:
    """Its words without punctuation. Chinese and Japanese give overlapping pairs of characters."""
    terms = []
    for unspaced, word in re.findall(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0300-\u036f])+)", query):
        terms += [word] if word else [unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1))]
    return list(dict.fromkeys(terms))[:_MAX_TERMS]


class Search:
    """Triggers keep the index in step with `messages`. Commands are never in it. Results are message ids."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def latest(self, chat: int, limit: int) -> list[int]:
        """Across all topics, newest first."""
        return self._newest(chat, [], limit)

    def with_all(self, chat: int, terms: list[str], limit: int) -> list[int]:
        """Newest first."""
        return self._newest(chat, terms, limit) if terms else []

    def with_some(self, chat: int, terms: list[str], limit: int) -> list[int]:
        """Those with the rarest of the terms first. Reads only a sample of each, so it stays quick."""
        scores: dict[int, float] = defaultdict(float)
        for term in terms:
            found = self._newest(chat, [term], _SAMPLE)
            for id in found:
                scores[id] += 1 / len(found)
        return sorted(scores, key=lambda id: (scores[id], id), reverse=True)[:limit]

    def purge(self) -> Iterator[None]:
        """Rewrite the index without the words of deleted messages, which it otherwise keeps for a while.

        Run it to its end, outside any transaction. It pauses between short steps, for other work to run.
        """
        pages = -_MERGE_PAGES  # a negative size starts a merge of everything; a positive one carries it on
        while True:
            before = self.db.value("SELECT total_changes()")
            self.db.run("INSERT INTO search (search, rank) VALUES ('merge', ?)", pages)
            if self.db.value("SELECT total_changes()") - before < 2:
                break
            pages = _MERGE_PAGES
            yield
        self.db.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def _newest(self, chat: int, terms: list[str], limit: int) -> list[int]:
        phrases = (re.sub(f"[{_UNSPACED}]", r" \g<0> ", term).replace('"', " ") for term in terms)
        query = " AND ".join([f'chat: "{chat}"', *(f'words: "{phrase}"' for phrase in phrases)])
        sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
        return [id for (id,) in self.db.run(sql, query, limit)]
