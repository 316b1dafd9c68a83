"""The owner's corrections to what searches do."""

from dataclasses import dataclass

import numpy as np

from search.text.words import terms

OWNER = "owner"  # the origin of a variant that one of these gave


@dataclass(frozen=True)
class Rules:
    synonyms: tuple[tuple[str, str], ...] = ()  # each pair works both ways
    terms: tuple[tuple[str, str], ...] = ()  # some words, and a term that is never added to a query that has them
    entities: frozenset[int] = frozenset()  # never linked, in queries or in documents
    sentences: frozenset[int] = frozenset()  # the fingerprints of those that no summary may quote


NO_RULES = Rules()


def fingerprint(sentence: str) -> int:
    """The wrapping sum of its terms, which a turn can work out for stored sentences without reading their text."""
    return int(np.array(terms(sentence), dtype=np.int64).sum())
