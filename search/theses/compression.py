"""Shorten a sentence by deleting words, as an integer program (Clarke and Lapata 2008; Borse 2017, section 5.4).

There is a variable for each word, and one for each trigram that deletions could leave. The objective is the kept
trigrams' log probability plus the kept words' significance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from math import ceil, inf, log
from typing import NamedTuple

import numpy as np
from nltk.lm import StupidBackoff
from nltk.lm.preprocessing import padded_everygram_pipeline
from scipy import optimize, sparse

from search.documents import Quote
from search.index.rows import Ints
from search.profiles import Profiles
from search.summaries import Summariser
from search.text.sentences import sentences
from search.theses.grammar import Constraints, constraints, opens_clause
from search.theses.preprocessing import tags

RATE = 0.7  # the least share of the words to keep: about what the annotators of Clarke and Lapata's corpora kept
SLACK = 0.1  # and at most this much more: a language model that has read a sentence likes it best whole
FEWEST_WORDS = 5
MOST_WORDS = 60  # the trigrams grow with the cube of the length; a longer sentence stays whole
SIGNIFICANCE = 0.3  # against 1 for the language model; at 1, no noun or verb would ever go
UNSEEN = 1e-7  # the probability of a word that the language model lacks
BACKGROUND_CHARACTERS = 5_000  # of each summarised document, from which the chat's language model is counted

_TOKEN = re.compile(r"\S*\w\S*")
_EDGES = re.compile(r"^[^\w']+|\W+$")

Row = tuple[Mapping[int, float], float, float]  # coefficients by variable, and the bounds of their sum


class Token(NamedTuple):
    """What stands between spaces, so that a deletion takes a word's punctuation with it."""

    start: int
    end: int
    word: str

    @property
    def form(self) -> str:
        return self.word.lower()


def tokens(text: str) -> list[Token]:
    return [Token(*match.span(), _EDGES.sub("", match[0])) for match in _TOKEN.finditer(text)]


class Compressor:
    def __init__(self, background: Iterable[str]) -> None:
        """The language model and the words' frequencies are counted in the background's sentences."""
        self.model = StupidBackoff(order=3)
        self.model.fit(*padded_everygram_pipeline(3, [[each.form for each in tokens(text)] for text in background]))
        self._total = self.model.counts.unigrams.N()

    def keep(self, words: Sequence[Token], rate: float = RATE) -> list[int]:
        """The positions of the words that stay: all of them, where the grammar allows nothing shorter."""
        count, least = len(words), max(ceil(rate * len(words)), FEWEST_WORDS)
        if not least < count <= MOST_WORDS:
            return list(range(count))
        forms, kinds = [word.form for word in words], tags([word.word for word in words])
        trigrams = list(_trigrams(count, count - least))
        padded = [*forms, "</s>", "<s>", "<s>"]  # so that positions -2 and -1 start the sentence, and `count` ends it
        fluency = [log(self.model.unmasked_score(padded[k], (padded[i], padded[j])) or UNSEEN) for i, j, k in trigrams]
        gains = np.array([*self._significance(forms, kinds), *fluency])
        rows = [*_path(trigrams, count), *_grammar(constraints(forms, kinds))]
        rows.append((dict.fromkeys(range(count), 1), least, min(least + ceil(SLACK * count), count - 1)))
        # Whole values for the words leave the trigrams no choice, so only the words need branching on.
        whole = np.arange(len(gains)) < count
        solved = optimize.milp(-gains, constraints=_matrix(rows, len(gains)), integrality=whole, bounds=(0, 1))
        return [at for at in range(count) if not solved.success or solved.x[at] > 0.5]

    def cuts(self, text: str) -> tuple[tuple[int, int], ...]:
        """The stretches of a sentence to delete."""
        words = tokens(text)
        kept = set(self.keep(words))
        runs = (list(run) for stays, run in groupby(range(len(words)), kept.__contains__) if not stays)
        return tuple((words[run[0]].start, words[run[-1]].end) for run in runs)

    def _significance(self, forms: Sequence[str], kinds: Sequence[str]) -> Iterator[float]:
        """Nouns and verbs count by their frequency and rarity, and for more in a deeper clause."""
        depths = list(accumulate(map(opens_clause, forms, kinds), initial=1))[1:]
        own = Counter(forms)
        for form, kind, depth in zip(forms, kinds, depths, strict=True):
            rarity = log((self._total + 1) / (self.model.counts.unigrams[form] + 1))
            yield SIGNIFICANCE * depth / depths[-1] * own[form] * rarity if kind[0] in "NV" else 0


@dataclass(frozen=True)
class Compressed:
    """Another summariser's sentences, each with its deletions."""

    summarise: Summariser

    def __call__(self, profiles: Profiles, groups: Ints, query: Sequence[int], length: int) -> list[tuple[Quote, ...]]:
        summaries = self.summarise(profiles, groups, query, length)
        documents = profiles.corpus.documents([quote.key for summary in summaries for quote in summary])
        texts = [document.content[:BACKGROUND_CHARACTERS] for document in documents.values()]
        compressor = Compressor(text[start:end] for text in texts for start, end, _ in sentences(text))

        def shortened(quote: Quote) -> Quote:
            return replace(quote, cuts=compressor.cuts(documents[quote.key].content[quote.start : quote.end]))

        return [tuple(map(shortened, summary)) for summary in summaries]


def _trigrams(count: int, most_deleted: int) -> Iterator[tuple[int, int, int]]:
    for second in range(-1, count):
        for first in [-2] if second < 0 else range(max(second - 1 - most_deleted, -1), second):
            spare = most_deleted - (second - first - 1)
            yield from ((first, second, third) for third in range(second + 1, min(second + 1 + spare, count) + 1))


def _path(trigrams: Sequence[tuple[int, int, int]], count: int) -> Iterator[Row]:
    """The chosen trigrams overlap in one chain from start to end, through exactly the words that stay."""
    pairs: defaultdict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    words: list[dict[int, float]] = [{at: -1} for at in range(count)]
    for variable, (first, second, third) in enumerate(trigrams, start=count):
        pairs[first, second][variable] = 1
        if third < count:
            pairs[second, third][variable] = -1
            words[third][variable] = 1
    yield pairs.pop((-2, -1)), 1, 1
    yield from ((row, 0, 0) for row in (*pairs.values(), *words))


def _grammar(rules: Constraints) -> Iterator[Row]:
    yield from (({word: 1, needed: -1}, -inf, 0) for word, needed in rules.needs)
    yield from (({left: 1, right: 1, joint: -1}, -inf, 1) for left, right, joint in rules.joins)
    yield from (({word: 1}, 1, 1) for word in sorted(rules.kept))


def _matrix(rows: Sequence[Row], variables: int) -> optimize.LinearConstraint:
    coefficients, lows, highs = zip(*rows, strict=True)
    entries = [(value, at, variable) for at, row in enumerate(coefficients) for variable, value in row.items()]
    values, *places = zip(*entries, strict=True)
    return optimize.LinearConstraint(sparse.csr_array((values, places), (len(rows), variables)), lows, highs)
