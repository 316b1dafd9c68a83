"""Synonyms from WordNet (Miller 1995), read from a table that is made once: NLTK takes seconds to load it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import marisa_trie
from filelock import FileLock

from search.digests import digest
from search.queries import Variant
from search.text.words import words

URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
FOLDER = "wordnet-1"
SYNONYM_WEIGHT = 0.7
LONGEST_ENTRY = 3  # words
PREPARING_SECONDS = 120
RETRY_SECONDS = 24 * 3600  # a machine without the internet should not wait for it at every start


class WordNet:
    def __init__(self, cache: Path, url: str | None, announce: Callable[[str], None]) -> None:
        self._folder, self._url, self._announce = cache / FOLDER, url or URL, announce
        self.path = self._folder / "synonyms.trie"
        self._lock = threading.Lock()
        self._table: marisa_trie.BytesTrie | None = None

    def synonyms(self, text: str) -> Iterator[Variant]:
        """For the longest entries in the text, from left to right."""
        table, found = self.prepare(), words(text)
        first = 0
        while first < len(found):
            runs = (found[first : first + length] for length in range(LONGEST_ENTRY, 0, -1))
            run = next((run for run in runs if " ".join(word.stem for word in run) in table), found[first : first + 1])
            first += len(run)
            if own := tuple(word.term for word in run if word.term):
                for entry in table.get(" ".join(word.stem for word in run), ()):
                    lemma, *others = entry.decode().split("|")
                    # Stems conflate: university is not universe. Only a lemma's inflections have its synonyms.
                    if _inflects(" ".join(word.form for word in run), lemma):
                        yield from (Variant(other, "wordnet", own, SYNONYM_WEIGHT) for other in others)

    def prepare(self) -> marisa_trie.BytesTrie:
        """The table, which is empty if WordNet cannot be had."""
        with self._lock:
            if self._table is None:
                if not (path := self.path).exists():
                    self._make(path)
                self._table = marisa_trie.BytesTrie().mmap(str(path)) if path.exists() else marisa_trie.BytesTrie()
            return self._table

    def _make(self, path: Path) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        own_data = os.environ.get("NLTK_DATA", "")
        failure = self._folder / f"{digest(self._url, own_data):016x}.failed"
        with FileLock(self._folder / "lock"):
            if path.exists() or (failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS):
                return
            self._announce("Preparing WordNet's synonyms, which happens once. Unless NLTK has it, 11 MB are fetched.")
            command = [sys.executable, "-P", "-m", "search.enrichment.wordnet_table", self._url, str(path)]
            variables = os.environ | {"NLTK_DATA": os.pathsep.join(filter(None, [own_data, str(self._folder)]))}
            try:
                run = subprocess.run(
                    command, env=variables, input="", capture_output=True, text=True, timeout=PREPARING_SECONDS
                )
                cause = run.stdout.strip()
            except subprocess.TimeoutExpired:
                cause = "it took too long"
            if not path.exists():
                failure.touch()
                self._announce(
                    f"WordNet could not be fetched ({cause}), so searches go without its synonyms. "
                    "To supply it, set NLTK_DATA to a folder that holds corpora/wordnet.zip."
                )


def _inflects(form: str, lemma: str) -> bool:
    bases = (lemma, lemma[:-1], lemma + lemma[-1])
    return form == lemma or any(form == base + end for base in bases for end in ("s", "es", "ies", "ed", "ied", "ing"))
