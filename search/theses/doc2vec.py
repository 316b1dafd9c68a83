"""PV-DM paragraph vectors for documents and sentences (Borse 2017, algorithm 2 and section 5.2). Needs gensim."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dm

from kg.progress import Progress
from search.digests import digest
from search.encoders.model import Vectors, unit
from search.errors import SearchError
from search.theses.embeddings import NEGATIVES, shuffled_passes
from search.theses.preprocessing import Preprocessor
from search.theses.resources import Resources

LEAST_COUNT, WINDOW, SAMPLING = 5, 8, 1e-5  # algorithm 2
FIRST_RATE, LAST_RATE = 0.025, 0.0001  # gensim's
# The thesis makes ten passes over 20 Newsgroups, about this many words in all. A smaller collection needs more passes
# to learn as much: after ten, BBC's purity is .58.
WORDS_READ, FEWEST_PASSES, MOST_PASSES = 20_000_000, 10, 100


@dataclass(frozen=True)
class Recipe:
    """A row of table 7.1."""

    start: str  # the word vectors that training starts from: concepts, words or random
    lemmas: bool = True
    dimensions: int = 500
    passes: int | None = None  # None suits them to the amount of text

    def preprocessor(self, resources: Resources) -> Preprocessor:
        return Preprocessor(resources.graph if self.start == "concepts" else None, self.lemmas)


def pretrained(start: str, resources: Resources) -> Any:
    """For words, the `word_vectors` file, or without one the words that were learnt with the concepts."""
    if start != "words" or not (file := resources.word_vectors):
        return None if start == "random" else resources.load("concepts")
    try:
        return KeyedVectors.load_word2vec_format(str(file), no_header=True)
    except (OSError, EOFError, ValueError) as error:
        raise SearchError(f"{file} cannot be read as GloVe vectors. Correct word_vectors.") from error


def train(texts: Sequence[str], recipe: Recipe, resources: Resources, seed: int, progress: Progress) -> Any:
    start = pretrained(recipe.start, resources)
    return fit(prepared(texts, recipe.preprocessor(resources), progress), recipe, start, seed, progress)


def prepared(texts: Sequence[str], prepare: Preprocessor, progress: Progress) -> dict[str, list[str]]:
    documents = {}
    for done, text in enumerate(texts, start=1):
        documents[tag(text)] = prepare(text)
        progress("Preprocessing", done, len(texts))
    return documents


def fit(documents: dict[str, list[str]], recipe: Recipe, start: Any, seed: int, progress: Progress) -> Any:
    """A model of the tokens of some documents, each by its tag. It keeps its recipe, for inference."""
    tagged = [TaggedDocument(tokens, [tag]) for tag, tokens in sorted(documents.items())]
    options = {"min_count": LEAST_COUNT, "window": WINDOW, "sample": SAMPLING, "negative": NEGATIVES}
    model = Doc2Vec(vector_size=recipe.dimensions, dm=1, alpha=FIRST_RATE, seed=seed, workers=1, **options)
    model.build_vocab(tagged)
    if len(model.wv) < 2:
        raise SearchError(f"There is too little text to train on: a word must occur {LEAST_COUNT} times. Add more.")
    if start is not None and (shared := [token for token in model.wv.index_to_key if token in start]):
        model.wv[shared] = _resized(start[shared], recipe.dimensions)
    passes = recipe.passes or min(max(WORDS_READ // model.corpus_total_words, FEWEST_PASSES), MOST_PASSES)
    shuffled_passes(model, tagged, passes, seed, progress)
    model.recipe = replace(recipe, passes=passes)
    return model


def tag(text: str) -> str:
    return f"{digest(text):x}"


class Paragraphs:
    """Looks up the vector of a text that the model was trained on, and infers that of any other."""

    def __init__(self, model: Any, resources: Resources) -> None:
        self._model, self._prepare = model, model.recipe.preprocessor(resources)
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> Vectors:
        known = self._model.dv
        return unit(np.array([known[tag(text)] if tag(text) in known else self._infer(text) for text in texts]))

    def _infer(self, text: str) -> Vectors:
        """gensim's `infer_vector` starts from Python's salted hash, and so would give a text new groups every day."""
        tokens, vector = self._prepare(text), np.zeros((1, self._model.vector_size), dtype=np.float32)
        own = {"doctag_vectors": vector, "doctags_lockf": np.ones(1, dtype=np.float32)}
        with self._lock:
            self._model.random.seed(digest(text) % (1 << 32))
            for rate in np.linspace(FIRST_RATE, LAST_RATE, self._model.recipe.passes):
                train_document_dm(self._model, tokens, [0], rate, learn_words=False, learn_hidden=False, **own)
        return np.asarray(vector[0])


def _resized(vectors: Vectors, dimensions: int) -> Vectors:
    """Turn to the principal axes, then cut or pad: dot products survive as far as the dimensions allow."""
    turned = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :dimensions]
    return np.asarray(np.pad(turned, ((0, 0), (0, dimensions - turned.shape[1]))), dtype=np.float32)
