"""Nearest words from a file in GloVe's text format (Pennington, Socher and Manning 2014)."""

import gzip
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from search.digests import digest
from search.encoders.model import unit
from search.enrichment.nearest import closest
from search.errors import SearchError
from search.index.corpus import Corpus
from search.queries import Query, Variant
from search.text.words import forms, terms

MOST_WORDS = 100_000  # such files list the commonest first, and the tail is noise
LONGEST_WORD = 24
NEAR = 0.7


class Glove:
    """The file is parsed once, into the cache."""

    def __init__(self, file: Path, cache: Path) -> None:
        self._file, self._cache = file, cache

    def nearest(self, query: Query, corpus: Corpus) -> Iterator[Variant]:
        table = self._table
        rows = [self._rows.get(form) for form in forms(query.text) if terms(form)]
        if None not in rows:
            cosines = table["vector"] @ unit(table["vector"][np.array(rows)].sum(axis=0))
            near = np.flatnonzero(cosines >= NEAR)
            near = near[corpus.vocabulary.frequency(table["term"][near]) > 0]
            yield from closest(query, table["word"][near].tolist(), cosines[near], NEAR)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self._table["word"].tolist())}

    @cached_property
    def _table(self) -> NDArray[Any]:
        try:
            stat = self._file.stat()
            parsed = self._cache / f"words-{digest(str(self._file), str(stat.st_size), str(stat.st_mtime_ns)):016x}.npy"
            self._cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self._cache / "words.lock"):
                if not parsed.exists():
                    np.save(self._cache / "draft.npy", _parse(self._file))
                    (self._cache / "draft.npy").replace(parsed)
        except (OSError, EOFError, ValueError) as error:
            cause = str(error)[:100]
            raise SearchError(
                f"{self._file} cannot be read as GloVe vectors ({cause}). Correct word_vectors."
            ) from error
        return np.asarray(np.load(parsed))


def _parse(file: Path) -> NDArray[Any]:
    with (gzip.open if file.suffix.lower() == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
        split = (line.strip().partition(" ") for line in islice(lines, MOST_WORDS))
        rows = {word: numbers for word, _, numbers in split if word.isalpha() and word.islower()}
    if not (kept := [word for word in rows if len(word) <= LONGEST_WORD and len(terms(word)) == 1]):
        raise ValueError("no line is a word followed by numbers")
    vectors = unit(np.loadtxt([rows[word] for word in kept], dtype=np.float32, ndmin=2))
    table = np.empty(len(kept), [("word", f"U{LONGEST_WORD}"), ("term", "i8"), ("vector", "f4", vectors.shape[1])])
    table["word"], table["term"], table["vector"] = kept, [terms(word)[0] for word in kept], vectors
    return table
