"""Text as words, lemmas and concepts (Borse 2017, sections 4.2.1 and 4.2.2)."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from kg.graph import Graph
from search.errors import SearchError
from search.text.words import words

LONGEST_CONCEPT = 8  # words
CONCEPT = "#"  # starts a concept's token, as it does no word

_WORDNET_CLASSES = {"J": "a", "V": "v", "R": "r"}  # by the first letter of a Penn tag; anything else is a noun
_WORDNET_LOCK = threading.Lock()  # NLTK loads it at first use, which two threads must not do at once


@dataclass(frozen=True)
class Preprocessor:
    graph: Graph | None = None  # without one there are no concepts
    lemmas: bool = True

    def __call__(self, text: str) -> list[str]:
        """In the thesis's order: drop stop words, find concepts, then tag and lemmatise the single words."""
        found = list(self._tokens(text))
        if not self.lemmas:
            return [token for token, _ in found]
        tagged = zip(found, tags([surface for _, surface in found]), strict=True)
        return [token if token[0] == CONCEPT else _lemma(token, tag[0]) for (token, _), tag in tagged]

    def _tokens(self, text: str) -> Iterator[tuple[str, str]]:
        done = 0
        for link in self.graph.link(text) if self.graph else ():
            if len(name := words(text, link.start, link.end)) <= LONGEST_CONCEPT and name:
                yield from _content(text, done, link.start)
                yield concept(link.entity), name[-1].surface
                done = link.end
        yield from _content(text, done, len(text))


def concept(entity: int) -> str:
    return f"{CONCEPT}{entity:x}"


def tags(tokens: Sequence[str]) -> list[str]:
    """Penn Treebank parts of speech."""
    return [tag for _, tag in tagger().tag(list(tokens))]


@cache
def tagger() -> Any:
    from nltk.tag import PerceptronTagger  # NLTK takes a second to import

    try:
        return PerceptronTagger()
    except LookupError as error:
        raise _missing("averaged_perceptron_tagger_eng") from error


def _content(text: str, start: int, end: int) -> Iterator[tuple[str, str]]:
    return ((word.form, word.surface) for word in words(text, start, end) if word.term and word.form[0].isalpha())


@lru_cache(maxsize=1 << 17)
def _lemma(form: str, kind: str) -> str:
    from nltk.stem import WordNetLemmatizer

    try:
        with _WORDNET_LOCK:
            return str(WordNetLemmatizer().lemmatize(form, _WORDNET_CLASSES.get(kind, "n")))
    except LookupError as error:
        raise _missing("wordnet") from error


def _missing(data: str) -> SearchError:
    return SearchError(f"This needs NLTK's {data}. Run: python -m nltk.downloader {data}")
