"""Score summaries and compressed sentences against those that people wrote."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from pydantic import Field

from search.documents import Document
from search.evaluation.bench import Bench, hits_at
from search.evaluation.datasets import Record, sample
from search.evaluation.overlaps import compared, overlap
from search.evaluation.reports import Row, Scores, mean
from search.profiles import Profiles
from search.scattering import Method
from search.theses.centrality import Likeness, by_vectors, by_words, extract
from search.theses.compression import Compressor, tokens
from search.theses.resources import require

SUMMARISERS = ("default", "sentence2vec", "lexrank", "first")
SENTENCE_DIMENSIONS = 100  # as `train sentence2vec` has them


class Topic(Record):
    id: str
    sentences: list[str] = Field(min_length=1)
    summaries: list[str] = Field(min_length=1)


class Shortening(Record):
    sentence: str = Field(pattern=r"\w")
    compressions: list[str] = Field(min_length=1)
    source: str = "all"


def summary_scores(bench: Bench, topics: Sequence[Topic], name: str, length: int, seed: int) -> list[Scores]:
    """For each topic, the mean over its references."""
    summarise = _summariser(bench, topics, name, length, seed)
    summaries = [" ".join(summarise(at)) for at in range(len(topics))]
    pairs = zip(summaries, topics, strict=True)
    return [mean([compared(summary, reference) for reference in topic.summaries]) for summary, topic in pairs]


def compression_rows(bench: Bench, pairs: Sequence[Shortening], size: int | None, seed: int) -> Iterator[Row]:
    """The language model is counted in the long sentences; it never sees a compression."""
    compressor, chance = Compressor(pair.sentence for pair in pairs), random.Random(seed)
    for source in dict.fromkeys(pair.source for pair in pairs):
        scores: dict[str, list[Scores]] = {"ilp": [], "random": [], "copy": []}
        chosen = sample([pair for pair in pairs if pair.source == source], size, seed)
        for done, pair in enumerate(chosen):
            bench.progress(f"Compressing {source}", done, len(chosen))
            words = tokens(pair.sentence)
            kept, everything = compressor.keep(words), range(len(words))
            for name, own in zip(scores, (kept, sorted(chance.sample(everything, len(kept))), everything), strict=True):
                scores[name].append(_shortened([words[at].form for at in own], len(words), pair.compressions))
        yield from (Row({"source": source, "method": name}, runs) for name, runs in scores.items())


def _shortened(kept: list[str], count: int, references: Sequence[str]) -> Scores:
    scores = []
    for wanted in ([word.form for word in tokens(reference)] for reference in references):
        bigrams = (pairwise(each) for each in (kept, wanted))
        rates = {"rate": len(kept) / count, "reference_rate": len(wanted) / count}
        scores.append({"word_f": overlap(kept, wanted).f, "bigram_f": overlap(*bigrams).f, **rates})
    return mean(scores)


def _summariser(bench: Bench, topics: Sequence[Topic], name: str, length: int, seed: int) -> Callable[[int], list[str]]:
    if name == "first":
        return lambda at: topics[at].sentences[:length]
    if name == "default":
        return _as_in_the_chat(bench, topics, length)
    if name == "sentence2vec":
        require("gensim")
        from search.theses.doc2vec import Paragraphs, Recipe, train

        resources = bench.resources
        start = "words" if resources.word_vectors or resources.has("concepts") else "random"
        texts = [text for topic in topics for text in topic.sentences]
        model = train(texts, Recipe(start, dimensions=SENTENCE_DIMENSIONS), resources, seed, bench.progress)
        return _extractor(topics, by_vectors(Paragraphs(model, resources)), length)
    return _extractor(topics, by_words, length)


def _extractor(topics: Sequence[Topic], likeness: Likeness, length: int) -> Callable[[int], list[str]]:
    return lambda at: [topics[at].sentences[each] for each in extract(topics[at].sentences, likeness, length)]


def _as_in_the_chat(bench: Bench, topics: Sequence[Topic], length: int) -> Callable[[int], list[str]]:
    """Each sentence is a document, and each topic a group."""
    method = Method()
    explorer = bench.explorer([Document("", "", "", text) for topic in topics for text in topic.sentences], method)
    edges = np.cumsum([0, *(len(topic.sentences) for topic in topics)])

    def summarise(at: int) -> list[str]:
        if not (hits := hits_at(explorer, range(edges[at], edges[at + 1]))):
            return []
        quotes = method.summarise(Profiles(explorer.corpus, hits), np.zeros(len(hits), dtype=np.int64), (), length)[0]
        documents = explorer.corpus.documents([quote.key for quote in quotes])
        return [documents[quote.key].content[quote.start : quote.end] for quote in quotes]

    return summarise
