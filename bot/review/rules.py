"""Store the owner's corrections. Deleting one undoes it."""

import json
from typing import Literal, NamedTuple

from sqlalchemy import delete, insert, select

from bot.errors import BotError
from bot.sessions.database import Database, now
from bot.sessions.tables import rules
from search.digests import digest
from search.documents import Quote
from search.rules import Rules, fingerprint
from search.text.words import terms

Kind = Literal["synonym", "term", "entity", "sentence"]

LONGEST_TERM = 200


class Rule(NamedTuple):
    id: str
    kind: Kind
    subject: str  # the words that it applies to; an entity's name; or a sentence's Quote as JSON
    value: str  # the synonym or term; the entity's id; or the sentence's fingerprint

    @property
    def quote(self) -> Quote | None:
        return Quote(*json.loads(self.subject)) if self.kind == "sentence" else None


class Rulebook:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Rule]:
        query = select(rules.c.id, rules.c.kind, rules.c.subject, rules.c.value).order_by(rules.c.created_at)
        return [Rule(*row) for row in self._database.rows(query)]

    def current(self) -> Rules:
        found = self.all()
        return Rules(
            tuple((rule.subject, rule.value) for rule in found if rule.kind == "synonym"),
            tuple((rule.subject, rule.value) for rule in found if rule.kind == "term"),
            frozenset(int(rule.value) for rule in found if rule.kind == "entity"),
            frozenset(int(rule.value) for rule in found if rule.kind == "sentence"),
        )

    def add_words(self, kind: Literal["synonym", "term"], words: str, other: str) -> None:
        if not terms(words) or not terms(other) or max(len(words), len(other)) > LONGEST_TERM:
            raise BotError(f"Give words on both sides, up to {LONGEST_TERM} characters each, and not only stop words.")
        self._add(kind, words.strip(), other.strip())

    def block_entity(self, entity: int, name: str) -> None:
        self._add("entity", name, str(entity))

    def block_sentence(self, quote: Quote, text: str) -> None:
        self._add("sentence", json.dumps([quote.key, quote.digest, quote.start, quote.end]), str(fingerprint(text)))

    def undo(self, rule: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(rules).where(rules.c.id == rule))

    def _add(self, kind: Kind, subject: str, value: str) -> None:
        rule = Rule(f"{digest(kind, subject, value):016x}", kind, subject, value)
        with self._database.writing() as connection:
            connection.execute(delete(rules).where(rules.c.id == rule.id))
            connection.execute(insert(rules), rule._asdict() | {"created_at": now()})
