"""One version's names: what a key can mean, what an entity is called, and how a word is used."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie

from kg.catalogue import Catalogue
from kg.codes import Naming, Usage
from kg.columns import Runs, Strings, int32s, octets
from kg.words import word_list

# Senses are stored best first; `Springfield` has scores of them, and the tail is never the answer.
MAX_SENSES = 12
# Words and phrases remembered between documents: a collection's working vocabulary, in about 10 MB.
CACHED = 1 << 15


class Sense(NamedTuple):
    row: int
    naming: int
    name: str
    nature: int
    prominence: int


class WordUse(NamedTuple):
    common: bool
    given_names: int  # how many of the graph's people have it
    surnames: int


class Lexicon:
    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.keys = marisa_trie.Trie().mmap(str(folder / "names.trie"))
        self.phrases = marisa_trie.Trie().mmap(str(folder / "phrases.trie"))  # the keys that link in lower case
        self._usage = marisa_trie.RecordTrie("<III").mmap(str(folder / "usage.trie"))
        self._of_key, self._by_key = Runs(folder, "key.names"), int32s(folder, "key.name")
        self._of_entity = Runs(folder, "entity.names")
        self._rows, self._namings = int32s(folder, "name.row"), octets(folder, "name.naming")
        self._texts = Strings(folder, "name.text")
        self.followers = lru_cache(CACHED)(self._followers)
        self.use = lru_cache(CACHED)(self._use)

    def senses(self, key: str) -> list[Sense]:
        number = self.keys.get(key)
        if number is None:
            return []
        natures, prominence = self._catalogue.natures, self._catalogue.prominence
        names = (self._by_key[position] for position in self._of_key[number][:MAX_SENSES])
        return [
            Sense(row := self._rows[name], self._namings[name], self._texts[name], natures[row], prominence[row])
            for name in names
        ]

    def names(self, row: int, limit: int) -> list[str]:
        """The names that someone gave the entity, rather than those worked out from its title."""
        run = self._of_entity[row][:limit]
        return [self._texts[name] for name in run if self._namings[name] <= Naming.REDIRECT]

    def label(self, row: int) -> str:
        return self._catalogue.labels[row]

    def _followers(self, word: str) -> frozenset[str]:
        """The second words of the phrases that start with a folded word; empty text if it is a phrase alone."""
        return frozenset(phrase.split(" ", 2)[1] for phrase in self.phrases.iterkeys(word + " "))

    def _use(self, word: str) -> WordUse:
        """How a folded word is used."""
        counts = (self._usage.get(word) or [(0, 0, 0)])[0]
        common = counts[Usage.COMMON] > 0 or word in word_list("common") or word in word_list("function")
        return WordUse(common, counts[Usage.GIVEN_NAME], counts[Usage.SURNAME])
