"""Experiments on searches: their ranking, their groups, and how enrichment changes their diversity."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from sklearn.metrics import adjusted_rand_score

from search.documents import Document, Quote
from search.encoders.model import Encoder
from search.enrichment import Enricher
from search.errors import SearchError
from search.evaluation.bench import Bench, positions
from search.evaluation.datasets import Record
from search.evaluation.diversity import spread
from search.evaluation.overlaps import overlap
from search.evaluation.ranking import ndcg, recall
from search.evaluation.reports import Row, Scores
from search.explorer import Explorer
from search.labels import worded
from search.profiles import Profiles
from search.scattering import Method
from search.theses.clusterers import clusterer

DEPTH = 100
FEWEST_WANTED = 3  # results that a subtopic needs for anyone to look for its group
SIZES = ((100, 5), (500, 10), (2_000, 20), (5_000, 20))  # hits and groups, as in Yim's tables 4.11 to 4.14


class Judged(Record):
    query: str
    relevant: dict[str, float]


class Found(Record):
    title: str = ""
    text: str = ""
    subtopics: list[str]


class Ambiguous(Record):
    query: str
    subtopics: dict[str, str]
    results: list[Found]


def ranking_scores(bench: Bench, documents: Sequence[Document], queries: list[Judged], method: Method) -> list[Scores]:
    explorer = bench.explorer(documents, method, bench.resources.has_graph)
    places = positions(explorer)
    scores: list[Scores] = []
    for each in queries:
        bench.progress("Searching", len(scores), len(queries))
        ranked = [documents[places[hit.key]].id for hit in explorer.retrieve(each.query, None, DEPTH).hits]
        scores.append({"ndcg@10": ndcg(ranked, each.relevant), "recall@100": recall(ranked, each.relevant, DEPTH)})
    return scores


def group_scores(bench: Bench, search: Ambiguous, method: Method, picker: Encoder) -> Scores:
    """Group every result as `cluster` does, and score the judged ones by their first subtopic."""
    truth = {at: each.subtopics[0] for at, each in enumerate(search.results) if each.subtopics}
    wanted = {name: [at for at in truth if truth[at] == name] for name in search.subtopics}
    if not (wanted := {name: own for name, own in wanted.items() if len(own) >= FEWEST_WANTED}):
        raise SearchError(f'No subtopic of "{search.query}" has {FEWEST_WANTED} results. Judge more, or leave it out.')
    explorer = bench.explorer([Document("", "", each.title, each.text) for each in search.results], method)
    result, places = explorer.everything(search.query, None), positions(explorer)
    members = [[places[key] for key in group.members] for group in result.groups] or [list(truth)]
    labels = [worded(_said(explorer, group.label)) for group in result.groups]
    whole = [
        f"{label}. {' '.join(_said(explorer, group.summary))}"
        for label, group in zip(labels, result.groups, strict=True)
    ]
    wishes = picker.encode_queries([search.subtopics[name] for name in wanted])

    def pick_f(shown: list[str]) -> float:
        chosen = (wishes @ picker.encode_documents(shown or [""]).T).argmax(axis=1)
        picks = ([at for at in members[group] if at in truth] for group in chosen)
        return fmean(overlap(pick, own).f for pick, own in zip(picks, wanted.values(), strict=True))

    groups = {at: number for number, own in enumerate(members) for at in own}
    return {
        "ari": float(adjusted_rand_score(list(truth.values()), [groups.get(at, -1 - at) for at in truth])),
        "pick_f": pick_f(whole),
        "pick_f_label": pick_f(labels),
        "groups": len(members),
    }


def diversity_rows(
    bench: Bench, documents: Sequence[Document], queries: Sequence[str], method: Method, seed: int
) -> Iterator[Row]:
    """Yim's experiment 3. Both systems are cut to the same number of hits, which is less where either finds fewer."""
    methods = {"yes": method, "no": replace(method, enrich=Enricher(enabled=False))}
    explorers = {name: bench.explorer(documents, each, bench.resources.has_graph) for name, each in methods.items()}
    for size, count in SIZES:
        runs: dict[str, list[Scores]] = {name: [] for name in explorers}
        for query in queries:
            found = {name: explorer.retrieve(query, None, size).hits for name, explorer in explorers.items()}
            if (shared := min(map(len, found.values()))) <= count:
                bench.resources.announce(f'"{query}" finds too few documents for {count} groups, and is left out.')
                continue
            for name, hits in found.items():
                vectors = Profiles(explorers[name].corpus, hits[:shared]).vectors
                measured = spread(vectors, clusterer("kmeans", seed)(vectors, count))
                runs[name].append({"hits": shared, **measured._asdict(), "diversity": measured.diversity})
        yield from (Row({"most": size, "groups": count, "enriched": name}, own) for name, own in runs.items() if own)


def _said(explorer: Explorer, quotes: Sequence[Quote]) -> list[str]:
    documents = explorer.corpus.documents([quote.key for quote in quotes])
    return [documents[quote.key].content[quote.start : quote.end] for quote in quotes]
