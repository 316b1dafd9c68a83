"""Each of the theses' algorithms does what its description says."""

from itertools import combinations
from math import log, sqrt

import numpy as np
import pytest
from pytest import approx
from scipy import sparse

from kg.iris import DBR
from search.theses import bisecting, compression, lsa
from search.theses.centrality import by_words, centrality, extract
from search.theses.clusterers import CLUSTERERS, clusterer
from search.theses.compression import Compressor, tokens
from search.theses.grammar import Constraints
from search.theses.preprocessing import Preprocessor, concept
from search.theses.representations import embedder

SENTENCES = [
    "The small local council did not approve the very expensive new bridge over the river on Tuesday.",
    "She never really wanted the big red house in the middle of the old town.",
    "Officials said the unusually heavy rain hasn't damaged the crops in the northern valleys this year.",
]


@pytest.fixture(scope="module")
def resources(trained):
    return trained.installation.resources()


def test_preprocessing_drops_stop_words_finds_concepts_and_lemmatises_by_part_of_speech(resources):
    blair = concept(resources.graph.find(DBR + "Tony_Blair").id)
    text = "Tony Blair was quickly leaving the noisy meetings"
    assert Preprocessor(resources.graph)(text) == [blair, "quickly", "leave", "noisy", "meeting"]
    assert Preprocessor(lemmas=False)(text) == ["tony", "blair", "quickly", "leaving", "noisy", "meetings"]


def test_words_and_concepts_share_one_space(resources):
    vectors = resources.load("concepts")
    assert "mercury" in vectors
    assert concept(resources.graph.find(DBR + "IPod").id) in vectors


def test_an_inferred_vector_depends_on_its_text_alone(resources, articles):
    texts = [each["text"] for each in articles[:6]]
    forwards, backwards = embedder("doc2vec", resources)(texts), embedder("doc2vec", resources)(texts[::-1])
    assert forwards.any()
    assert np.array_equal(forwards, backwards[::-1])


def test_a_keyword_is_among_the_weightiest_words_of_several_documents(monkeypatch):
    monkeypatch.setattr(lsa, "RANK", 1)
    assert lsa.keywords(sparse.csr_array([[1, 3, 0], [1, 2, 0], [1, 0, 5]])) == [1]


@pytest.mark.parametrize("name", CLUSTERERS)
def test_every_clusterer_finds_groups_that_are_plainly_there(name):
    truth = np.repeat([0, 1, 2], [30, 20, 10])
    points = (np.eye(8)[truth] + np.random.default_rng(0).normal(0, 0.05, (60, 8))).astype(np.float32)
    assert len(set(zip(truth, clusterer(name)(points, 3), strict=True))) == 3
    assert set(clusterer(name)(np.zeros((6, 4), np.float32), 3)) == {0, 1, 2}


def test_the_three_criteria_have_their_worked_values():
    points, labels = np.eye(3, dtype=np.float32), np.array([0, 0, 1])
    inner, outer = sqrt(2) + 1, 2 * 2 / sqrt(2) + 1
    scores = [bisecting.score(points, labels, bisecting.CRITERIA[name]) for name in ("i2", "e1", "h2")]
    assert scores == approx([inner, -outer, inner / outer])


def test_centrality_is_the_stationary_distribution_of_a_walk_with_jumps():
    hub = (0.05 + 0.85 * 0.1) / (1 - 0.85**2)  # from hub = 0.05 + 0.85 * 2 * leaf, leaf = 0.05 + 0.85 * hub / 2
    assert centrality(np.array([[1, 0.5, 0.5], [0.5, 1, 0], [0.5, 0, 1]])) == approx([hub, *[(1 - hub) / 2] * 2])


def test_an_extract_skips_duplicates_and_keeps_the_original_order():
    texts = ["Zebras graze.", "Battery life is short.", "Battery life, screen.", "Battery life, screen!", "Dim screen."]
    assert extract(texts, by_words, 2) in ([1, 2], [1, 3])


@pytest.mark.parametrize("sentence", SENTENCES)
def test_compression_deletes_words_but_never_a_negation_or_its_verb(shared, sentence):
    words = tokens(sentence)
    kept = [words[at].form for at in Compressor(SENTENCES).keep(words, rate=0.4)]
    assert len(kept) < len(words)
    assert {"not", "approve"} <= {*kept} or {"never", "wanted"} <= {*kept} or {"hasn't", "damaged"} <= {*kept}
    assert kept[-1] not in ("the", "of", "in", "on", "over")


def test_the_integer_program_finds_what_trying_every_deletion_finds(shared, monkeypatch):
    monkeypatch.setattr(compression, "constraints", lambda *_: Constraints(needs=[(1, 9)]))
    monkeypatch.setattr(compression, "SIGNIFICANCE", 0)
    compressor, words = Compressor(SENTENCES), tokens("The small red council never did approve the old bridge")

    def fluency(kept):
        forms = ["<s>", "<s>", *(words[at].form for at in kept), "</s>"]
        return sum(log(compressor.model.score(forms[at], tuple(forms[at - 2 : at]))) for at in range(2, len(forms)))

    allowed = [kept for size in (6, 7) for kept in combinations(range(10), size) if 9 in kept or 1 not in kept]
    assert fluency(compressor.keep(words, rate=0.6)) == approx(max(map(fluency, allowed)))
