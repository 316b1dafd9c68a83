"""What is being searched for: the user's words, the terms added to them, and filters."""

import datetime
import re
from dataclasses import dataclass
from functools import cached_property

from search.text.words import terms, words

_QUOTED = re.compile(r'"([^"]*)"')


@dataclass(frozen=True)
class Variant:
    """Another way to say part of a query."""

    text: str
    origin: str
    stands_for: tuple[int, ...]  # terms of the query
    weight: float  # below 1, the weight of the user's own words
    entity: int | None = None  # in a document that is linked to this, the variant surely means what the user did


@dataclass(frozen=True)
class Named:
    """Some words of a query, and the entities that they may name, the likeliest first."""

    terms: tuple[int, ...]
    senses: tuple[int, ...]


@dataclass(frozen=True)
class Query:
    text: str
    variants: tuple[Variant, ...] = ()
    named: tuple[Named, ...] = ()
    vague: bool = False  # enrichment found it short enough to have several subjects

    @cached_property
    def terms(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(terms(self.text)))

    @cached_property
    def all_terms(self) -> tuple[int, ...]:
        """With those of its variants."""
        return tuple(dict.fromkeys([*self.terms, *(term for variant in self.variants for term in terms(variant.text))]))

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        """What must occur word for word: quoted text, or a query made only of stop words, such as `the who`."""
        quoted = tuple(phrase for phrase in _QUOTED.findall(self.text) if words(phrase))
        return quoted or ((self.text,) if words(self.text) and not self.terms else ())

    @property
    def loose(self) -> str:
        """The text outside quotation marks."""
        return _QUOTED.sub(" . ", self.text) if self.terms else ""


@dataclass(frozen=True)
class Filter:
    """A document passes if it meets every condition that is set."""

    words: str | None = None
    since: datetime.date | None = None
    before: datetime.date | None = None
    collection: str | None = None
    entity: int | None = None

    @property
    def dated(self) -> bool:
        return bool(self.since or self.before)
