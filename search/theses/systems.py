"""Each thesis's whole system, and the method that any choice of parts makes."""

from dataclasses import dataclass

from search.enrichment import Enricher
from search.grouping import Grouper
from search.retrieval import retrieve
from search.scattering import Method
from search.summaries import Summariser, cover_centroid
from search.theses.centrality import Central, by_vectors, by_words
from search.theses.clusterers import clusterer
from search.theses.compression import Compressed
from search.theses.preprocessing import tagger
from search.theses.representations import embedder, representation
from search.theses.resources import Resources
from search.theses.tfidf import by_tf_idf

RETRIEVERS = {"default": retrieve, "tfidf": by_tf_idf}


@dataclass(frozen=True)
class System:
    retriever: str = "default"
    representation: str = "default"
    clusterer: str = "default"
    summariser: str = "default"
    compress: bool = False
    enrich: bool = True


SYSTEMS = {
    "default": System(),
    "yim": System("tfidf", "rdf-bert", "kmeans"),  # it has no summaries of its own
    "borse": System("tfidf", "doc2vec", "bisecting", "sentence2vec", enrich=False),
}


def assemble(system: System, enricher: Enricher, resources: Resources) -> Method:
    """Loads every model, so that a missing one stops the program as it starts and not in some later turn."""
    represent = representation(system.representation, resources)
    plain = (system.representation, system.clusterer) != ("default", "default")
    summarise: Summariser = cover_centroid
    if system.summariser != "default":
        likeness = by_words if system.summariser == "lexrank" else by_vectors(embedder("sentence2vec", resources))
        summarise = Central(likeness, represent)
    if system.compress:
        tagger()
        summarise = Compressed(summarise)
    return Method(
        enricher if system.enrich else Enricher(enabled=False),
        Grouper(represent, clusterer(system.clusterer) if plain else None),
        summarise,
        RETRIEVERS[system.retriever],
    )
