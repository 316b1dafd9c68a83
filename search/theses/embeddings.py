"""Vectors learnt from the graph by skip-gram: RDF2Vec's entities, and words jointly with concepts."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from kg import cards, iris
from kg.graph import Entity, Graph
from kg.progress import Progress
from kg.walks import Walker
from search.encoders.model import Vectors
from search.errors import SearchError
from search.theses.preprocessing import Preprocessor, concept
from search.theses.resources import require

ENTITIES = 50_000  # the best linked, which are most of those that documents name
PASSES, WINDOW, NEGATIVES = 5, 5, 5  # word2vec's own defaults
ENTITY_DIMENSIONS = 200
WALKS, HOPS, RELABELLINGS = 8, 2, 1  # few and short, so that a minute or two trains it
CONCEPT_DIMENSIONS = 500  # those of the Doc2Vec model that starts from them
LINKS = 2 * WINDOW  # as many as one window shows around an entity


def train_rdf2vec(graph: Graph, entities: int, seed: int, progress: Progress) -> Any:
    """Keyed by concept token. Relations and subtree labels are context only."""
    walker = Walker(graph, seed)
    walks: list[list[str]] = []
    for done, entity in enumerate(islice(graph.ranked(), entities), start=1):
        walks.extend(walker.walks(entity.iri, WALKS, HOPS, RELABELLINGS))
        progress("Walking the graph", done, min(entities, graph.entities))
    learnt = _skip_gram(walks, ENTITY_DIMENSIONS, 1, seed, progress)
    rows = {concept(found.id): row for row, key in enumerate(learnt.index_to_key) if (found := graph.find(key))}
    kept = type(learnt)(ENTITY_DIMENSIONS)
    kept.add_vectors(list(rows), learnt.vectors[list(rows.values())])
    return kept


def train_concepts(graph: Graph, entities: int, seed: int, progress: Progress) -> Any:
    """Words and concepts in one space: abstracts with their names made concepts, and each entity among its links."""
    prepare = Preprocessor(graph, lemmas=False)
    sequences = []
    for done, (entity, text) in enumerate(abstracts(graph, entities), start=1):
        sequences.append([concept(entity.id), *prepare(text)])
        progress("Reading abstracts", done, None)
    for done, entity in enumerate(islice(graph.ranked(), entities), start=1):
        linked = [concept(each) for each in graph.neighbour_ids(entity.id)[:LINKS].tolist()]
        name = Preprocessor(lemmas=False)(entity.label)
        sequences.append([*linked[::2], concept(entity.id), *name, *linked[1::2]])
        progress("Reading links", done, min(entities, graph.entities))
    return _skip_gram(sequences, CONCEPT_DIMENSIONS, 2, seed, progress)


def abstracts(graph: Graph, limit: int) -> Iterator[tuple[Entity, str]]:
    """Of the best-linked entities that have one."""
    subjects = {
        iri for source in graph.sources for kind in iris.ABSTRACTS for iri in graph.store.subjects(source, kind)
    }
    entities = {entity for iri in subjects if (entity := graph.find(iri))}
    for entity in sorted(entities, key=lambda each: (-each.prominence, each.id))[:limit]:
        if text := cards.abstract(graph.store.about(entity.iri)):
            yield entity, text


def averaged(vectors: Any, documents: Sequence[Sequence[str]]) -> Vectors:
    """Each document as the mean of its known tokens' vectors, or zeros if it has none."""
    means = [
        vectors.get_mean_vector(list(tokens), pre_normalize=False) if tokens else np.zeros(vectors.vector_size)
        for tokens in documents
    ]
    return np.array(means, dtype=np.float32)


def _skip_gram(sequences: list[list[str]], dimensions: int, least: int, seed: int, progress: Progress) -> Any:
    """With one worker, since the order in which threads update would undo the seed."""
    require("gensim")
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=dimensions, window=WINDOW, negative=NEGATIVES, min_count=least, sg=1, seed=seed)
    model.workers = 1
    model.build_vocab(sequences)
    if len(model.wv) < 2:
        raise SearchError("The graph has too little to train on. Load more with: rescatter kg load")
    shuffled_passes(model, sequences, PASSES, seed, progress)
    return model.wv


def shuffled_passes(model: Any, examples: Sequence[Any], passes: int, seed: int, progress: Progress) -> None:
    """Train a gensim model in a new order each pass, while its rate falls once over all of them."""
    random = np.random.default_rng(seed)
    rates = np.linspace(model.alpha, model.min_alpha, passes + 1)
    for done in range(passes):
        progress("Training", done, passes)
        shuffled = [examples[at] for at in random.permutation(len(examples))]
        model.train(
            shuffled, total_examples=len(shuffled), epochs=1, start_alpha=rates[done], end_alpha=rates[done + 1]
        )
