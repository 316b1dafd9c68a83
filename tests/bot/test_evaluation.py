"""Each experiment through the program, on files small enough to know the answer."""

import json

import pytest

from bot.errors import USER_ERRORS
from search.encoders.model import DEFAULT_MODEL


@pytest.fixture
def evaluate(trained, command):
    return lambda *arguments: list(map(json.loads, command(trained, "evaluate", *arguments, "--json").splitlines()))


@pytest.fixture(scope="module")
def labelled(trained, articles):
    return trained.write("labelled.jsonl", [each | {"label": each["id"][0]} for each in articles[:36]])


def test_the_default_scores_what_the_cluster_command_makes(evaluate, command, trained, labelled):
    [row] = evaluate("clustering", labelled)
    groups = json.loads(command(trained, "cluster", labelled, "--groups", 3, "--json"))["groups"]
    classes = [[each["id"][0] for each in group["documents"]] for group in groups]
    assert row["purity"] == pytest.approx(sum(max(map(own.count, own)) for own in classes) / 36, abs=1e-4)
    assert min(row["acc"], row["nmi"], row["ari"]) > 0.8


@pytest.mark.parametrize("representation", ["lsa", "doc2vec", "doc2vec-words", "rdf2vec", "concepts", DEFAULT_MODEL])
def test_a_seed_gives_the_same_figures_from_cached_vectors(evaluate, labelled, representation):
    options = ["--representation", representation, "--clusterer", "gmm", "--clusterer", "bisecting", "--share", 0.8]
    rows = evaluate("clustering", labelled, *options)
    assert [(row["clusterer"], row["n"]) for row in rows] == [("gmm", 3), ("bisecting", 3)]
    assert all(1 / 3 <= row["acc"] <= row["purity"] for row in rows)
    assert rows == evaluate("clustering", labelled, *options)


def test_labels_and_ids_are_no_features(evaluate, trained, articles):
    records = [
        each | {"id": label, "label": label} for each, label in zip(articles, ["cats", "dogs"] * 24, strict=True)
    ]
    rows = evaluate("clustering", trained.write("arbitrary.jsonl", records), "--representation", "lsa")
    assert rows[0]["ari"] < 0.1


def test_a_table_and_a_plot_compare_methods(command, trained, labelled, tmp_path):
    broader = trained.write("broader.jsonl", [{"label": "p", "broader": "science"}])
    options = ["--representation", "lsa", "--clusterer", "kmeans", "--clusterer", "birch", "--broader", broader]
    lines = command(trained, "evaluate", "clustering", labelled, *options, "--plot", tmp_path / "a.png").splitlines()
    assert "mean_of_purities" in lines[0]
    assert [line.split("|")[2].strip() for line in lines[2:]] == ["kmeans", "birch"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_retrieval_is_scored_by_the_files_own_ids(evaluate, trained):
    corpus = trained.write("corpus.jsonl", [{"id": "w", "text": "Walrus tusks."}, {"id": "t", "text": "Tax law."}])
    queries = trained.write("queries.jsonl", [{"query": "walrus", "relevant": {"w": 1, "absent": 1}}])
    rows = evaluate("retrieval", corpus, queries)
    assert [(row["retriever"], row["recall@100"]) for row in rows] == [("default", 0.5), ("tfidf", 0.5)]


def test_a_simulated_user_picks_the_group_of_each_subtopic(evaluate, trained, articles):
    results = [each | {"subtopics": [each["id"][0]]} for each in articles[:36]]
    subtopics = {each["id"][0]: each["text"] for each in articles[:36]}
    file = trained.write("results.jsonl", [{"query": "mercury", "subtopics": subtopics, "results": results}])
    [row] = evaluate("results", file, "--picker", DEFAULT_MODEL)
    assert min(row["ari"], row["pick_f"]) > 0.6


def test_diversity_compares_as_many_hits_with_and_without_enrichment(evaluate, labelled):
    enriched, plain = evaluate("diversity", labelled, "--query", "mercury")[:2]
    assert (enriched["enriched"], plain["enriched"], enriched["hits"]) == ("yes", "no", plain["hits"])
    assert plain["diversity"] == pytest.approx(10 * plain["cosine"] * plain["density"], abs=0.01)


def test_summaries_are_scored_against_the_references(evaluate, trained, articles):
    sentences = [each["text"].split(". ")[0] for each in articles]
    file = trained.write("topics.jsonl", [{"id": "a", "sentences": sentences, "summaries": [sentences[0]]}])
    scores = {row["summariser"]: row["rouge1_recall"] for row in evaluate("summaries", file)}
    assert scores.pop("first") == 1
    assert len(scores) == 3
    assert min(scores.values()) > 0


def test_compression_is_compared_with_copying_and_chance_at_its_own_rate(evaluate, trained):
    pair = {"sentence": "The old grey cat slept in the warm sun today", "compressions": ["The cat slept in the sun"]}
    ilp, chance, copy = evaluate("compression", trained.write("pairs.jsonl", [pair]))
    assert ilp["rate"] == chance["rate"] < copy["rate"]
    assert (copy["word_f"], copy["reference_rate"]) == (0.75, 0.6)


def test_vocabulary_is_compared_with_the_graphs_abstracts(evaluate, trained):
    [row] = evaluate("vocabulary", trained.write("words.jsonl", [{"text": "A pocket walrus."}]))
    assert row["distinct_words"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["clustering", "--label", "topic"], "--label"),
        (["clustering", "--clusterer", "dbscan"], "kmeans"),
        (["clustering", "--plot", "plot.docx"], "png"),
        (["summaries"], "sentences, summaries"),
    ],
)
def test_a_wrong_file_or_option_says_what_to_change(evaluate, labelled, arguments, advice):
    with pytest.raises(USER_ERRORS, match=advice):
        evaluate(*arguments, labelled)
