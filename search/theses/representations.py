"""The theses' ways to make points of texts, by name. Unlike the default, they read the documents during a turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from search.encoders.model import Vectors, unit
from search.grouping.representation import Representation, meaning_and_words
from search.profiles import Profiles
from search.theses.embeddings import averaged
from search.theses.lsa import keywords_and_lsa
from search.theses.preprocessing import concept
from search.theses.resources import Resources, require

Embedder = Callable[[Sequence[str]], Vectors]  # a unit row for each text, or zeros where it knows nothing of one

REMEMBERED = 20_000  # vectors of an encoder other than the index's, so that a gather encodes nothing


def representation(name: str, resources: Resources) -> Representation:
    if name == "default":
        return meaning_and_words
    if name in ("lsa", "doc2vec", "concepts", "rdf2vec"):
        return Reading(embedder(name, resources))
    return Encoded(name, resources)


def embedder(name: str, resources: Resources) -> Embedder:
    if name == "lsa":
        return keywords_and_lsa
    if name in ("doc2vec", "sentence2vec"):
        require("gensim")
        from search.theses.doc2vec import Paragraphs

        return Paragraphs(resources.load(name), resources)
    if name in ("concepts", "rdf2vec"):
        graph, vectors = resources.graph, resources.load(name)
        return lambda texts: unit(averaged(vectors, [[concept(at.entity) for at in graph.link(t)] for t in texts]))
    return resources.models.for_indexing(resources.encoder(name), None)[0].encode_documents


def contents(profiles: Profiles) -> list[str]:
    documents = profiles.corpus.documents([hit.key for hit in profiles.hits])
    return [documents[hit.key].content for hit in profiles.hits]


@dataclass(frozen=True)
class Reading:
    embed: Embedder

    def __call__(self, profiles: Profiles) -> Vectors:
        return self.embed(contents(profiles))


class Encoded:
    """An encoder's vectors as they are: the stored ones if it built the index, or else those of each opening."""

    def __init__(self, name: str, resources: Resources) -> None:
        encoder, self._identity = resources.models.for_indexing(resources.encoder(name), None)
        self._encode = lru_cache(REMEMBERED)(lambda text: encoder.encode_documents([text])[0])

    def __call__(self, profiles: Profiles) -> Vectors:
        if profiles.corpus.fingerprint == self._identity.fingerprint:
            return profiles.vectors
        return np.array([self._encode(text) for text in contents(profiles)])
