"""What every way of grouping and summarising must do."""

import random

import numpy as np
import pytest

from search import results, scattering
from search.encoders.model import DEFAULT_MODEL
from search.enrichment import Enricher
from search.grouping import refinement, representation, smoothing
from search.profiles import Profiles
from search.queries import Query
from search.results import Result
from search.scattering import Method, scatter
from search.text.words import terms
from search.theses.systems import System, assemble

# Between them, these use every representation, clusterer and summariser.
SYSTEMS = {
    "lsa": System(representation="lsa", clusterer="gmm", summariser="lexrank"),
    "doc2vec": System(representation="doc2vec", clusterer="bisecting", summariser="sentence2vec"),
    "concepts": System(representation="concepts", clusterer="bisecting-h2"),
    "rdf2vec": System(representation="rdf2vec", clusterer="birch"),
    "encoder": System(representation=DEFAULT_MODEL, clusterer="kmeans"),
    "compressed": System(clusterer="bisecting-e1", compress=True),
}


@pytest.fixture(scope="module", params=["default", *SYSTEMS])
def method(request):
    if request.param == "default":
        return Method()
    return assemble(SYSTEMS[request.param], Enricher(), request.getfixturevalue("trained").installation.resources())


@pytest.fixture(scope="module")
def explorer(shelf):
    return shelf.explorer()


def said(corpus, quote):
    return corpus.documents([quote.key])[quote.key].content[quote.start : quote.end]


@pytest.mark.parametrize("size", [0, 1, 2, 8, 9, 20, 48])
@pytest.mark.parametrize("count", [None, 2, 5])
def test_each_document_is_in_one_group_whatever_the_order(explorer, method, size, count):
    hits = random.Random(size).sample(explorer.overview().hits, size)
    result = scatter(explorer.corpus, Result(Query("")), hits, method, count)
    if size <= (1 if count else 8):
        assert (result.groups, result.total) == ((), size)
        return
    assert sorted(key for group in result.groups for key in group.members) == sorted(hit.key for hit in hits)
    assert len(result.groups) == min(count, size) if count else 2 <= len(result.groups) <= 8
    again = scatter(explorer.corpus, Result(Query("")), hits[::-1], method, count)
    assert [(g.label, g.summary, set(g.members)) for g in again.groups] == [
        (g.label, g.summary, set(g.members)) for g in result.groups
    ]


@pytest.mark.parametrize("count", [None, 8])
def test_labels_differ_from_each_other_and_the_query_and_no_sentence_repeats(explorer, method, count):
    found = explorer.retrieve("mercury", None, 500)
    groups = scatter(explorer.corpus, Result(found.query), found.hits, method, count).groups
    labels = [frozenset(terms(" ".join(said(explorer.corpus, quote) for quote in group.label))) for group in groups]
    assert len({*labels, frozenset(terms("mercury")), frozenset()}) == len(groups) + 2
    sentences = [said(explorer.corpus, quote) for group in groups for quote in group.summary]
    assert len(set(sentences)) == len(sentences) >= len(groups)


def test_documents_without_content_words_are_grouped_all_the_same(empty, method):
    empty.hold([f"{number}" for number in range(10)] + ["The", "Of the"])
    explorer = empty.explorer()
    result = scatter(explorer.corpus, Result(Query("")), explorer.overview().hits, method)
    assert sum(group.size for group in result.groups) == 12


def test_quoted_replies_and_signatures_stay_out_of_labels_and_summaries(empty, articles):
    noise = "Zebedee Quark writes:\n> Please unsubscribe my llama.\n\n{}\n--\nZebedee Quark, llama breeder"
    empty.hold([noise.format(each["text"]) if each["id"][0] == "p" else each["text"] for each in articles[:36]])
    for group in empty.chat()("mercury")["groups"]:
        shown = " ".join([group["label"], *(each["text"] for each in group["summary"])]).lower()
        assert "llama" not in shown
        assert "zebedee" not in shown


def test_the_stages_for_large_sets_find_the_same_topics(explorer, monkeypatch):
    for module, name, value in [
        (representation, "LSA_FROM", 10),
        (representation, "TOPICS", 8),
        (refinement, "REFINED_FROM", 10),
        (smoothing, "COMPARED", 20),
        (smoothing, "CELL", 6),
    ]:
        monkeypatch.setattr(module, name, value)
    hits = explorer.retrieve("mercury", None, 500).hits
    headings = explorer.corpus.headings([hit.key for hit in hits])
    topics = [headings[hit.key].id[0] for hit in hits]
    groups = Method().group(Profiles(explorer.corpus, hits), 3)
    assert len(set(zip(topics, groups.tolist(), strict=True))) == len(np.unique(groups)) == 3


def test_a_large_result_stores_centroids_and_gathers_exactly_its_counts(explorer, monkeypatch):
    monkeypatch.setattr(scattering, "MOST_KEYS", 20)
    monkeypatch.setattr(scattering, "FIRST_KEYS", 2)
    monkeypatch.setattr(scattering, "MOST_GROUPED", 30)
    result = explorer.overview()
    assert result.division
    assert len(result.hits) == 2 * len(result.groups) < results.FIRST_KEYS
    members = [explorer.hits(result, [at]) for at in range(len(result.groups))]
    assert [len(hits) for hits in members] == [group.size for group in result.groups]
    assert len({hit.key for hits in members for hit in hits}) == 48
    gathered = explorer.gather(result, [0, 1])
    assert {hit.key for hit in explorer.hits(gathered)} == {hit.key for hit in members[0] + members[1]}
