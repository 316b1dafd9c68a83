"""A labelled file's documents as points, under any of the theses' representations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from search.encoders.model import Vectors, unit
from search.evaluation.bench import Bench
from search.theses.embeddings import ENTITIES, train_concepts, train_rdf2vec
from search.theses.representations import embedder
from search.theses.resources import require

# Rows 2 to 5 of Borse's table 7.1: what training starts from, and whether words are lemmatised.
DOC2VECS = {
    "doc2vec-random": ("random", False),
    "doc2vec-words": ("words", False),
    "doc2vec-concepts": ("concepts", False),
    "doc2vec": ("concepts", True),
}
CHUNK = 32  # texts between reports of progress


@dataclass(frozen=True)
class Training:
    """How Doc2Vec is fitted to the file."""

    dimensions: int = 500
    passes: int | None = None
    seed: int = 0


def points(bench: Bench, name: str, texts: Sequence[str], training: Training) -> Vectors:
    if name in DOC2VECS:
        return _paragraphs(bench, name, texts, training)
    if name == "lsa":
        return embedder(name, bench.resources)(texts)
    if name in ("concepts", "rdf2vec"):
        version = _learnt(bench, name)
    else:
        version = bench.resources.models.for_indexing(bench.resources.encoder(name), None)[1].fingerprint
    return bench.vectors([version, *texts], lambda: _embedded(bench, name, texts))


def _embedded(bench: Bench, name: str, texts: Sequence[str]) -> Vectors:
    embed, parts = embedder(name, bench.resources), []
    for start in range(0, len(texts), CHUNK):
        bench.progress("Encoding", start, len(texts))
        parts.append(embed(texts[start : start + CHUNK]))
    return np.concatenate(parts)


def _learnt(bench: Bench, name: str) -> str:
    """The version of some vectors of the graph, which are trained now if they never were."""
    require("gensim")
    resources, graph = bench.resources, bench.resources.graph
    if not resources.has(name):
        resources.announce(f"Training {name} on the graph, which happens once.")
        train = train_rdf2vec if name == "rdf2vec" else train_concepts
        resources.save(name, train(graph, ENTITIES, 0, bench.progress))
    return f"{name} {graph.version} {resources.trained(name).stat().st_mtime_ns}"


def _paragraphs(bench: Bench, name: str, texts: Sequence[str], training: Training) -> Vectors:
    require("gensim")
    from search.theses.doc2vec import Recipe, fit, prepared, pretrained, tag

    resources, (start, lemmas) = bench.resources, DOC2VECS[name]
    if name == "doc2vec" and not resources.has_graph:
        start = "words" if resources.word_vectors else "random"
        resources.announce(f"No graph is loaded, so Doc2Vec has no concepts. It starts from: {start}.")
    if start == "words" and resources.word_vectors:
        version = f"{resources.word_vectors} {resources.word_vectors.stat().st_mtime_ns}"
    else:
        version = "" if start == "random" else _learnt(bench, "concepts")
    recipe = Recipe(start, lemmas, training.dimensions, training.passes)

    def trained() -> Vectors:
        prepare = recipe.preprocessor(resources)
        key = [prepare.graph.version if prepare.graph else "", str(lemmas), *texts]
        tokens = bench.tokens(key, lambda: prepared(texts, prepare, bench.progress))
        model = fit(tokens, recipe, pretrained(start, resources), training.seed, bench.progress)
        return unit(model.dv[[tag(text) for text in texts]])

    return bench.vectors([repr(recipe), str(training.seed), version, *texts], trained)
