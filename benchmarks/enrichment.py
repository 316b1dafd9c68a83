"""What enrichment gains and costs. HOME has its documents added and DBpedia loaded."""

import random
import time
from pathlib import Path
from statistics import mean, median

import typer

from benchmarks.homes import opened, records
from bot.sessions.records import Address
from search.evaluation.diversity import spread
from search.evaluation.ranking import ndcg, recall
from search.explorer import Explorer
from search.grouping import Grouper
from search.profiles import Profiles

# Chosen for a news collection before any was run.
WORDS = """aviation bankruptcy broadband comedy crime doping education euro fraud hacker immigration injury microsoft
novel olympics pension rugby smartphone television terrorism""".split()  # noqa: SIM905
GROUPS = (4, 5, 6)  # one outlier in a group of its own moves the measure, so it is averaged over these

app = typer.Typer(help=__doc__, add_completion=False)


def both(home: Path) -> tuple[Explorer, Explorer]:
    return opened(home, enrich=False).engine().explorer(None), opened(home).engine().explorer(None)


def diversity_of(explorer: Explorer, word: str, cap: int) -> float:
    profiles = Profiles(explorer.corpus, explorer.retrieve(word, None, cap).hits)
    return mean(spread(profiles.vectors, Grouper()(profiles, count)).diversity for count in GROUPS)


@app.command()
def diversity(home: Path, cap: int = 50, judged: int = 100, seed: int = 0) -> None:
    """Yim's Diversity with both searches capped alike, then a sample of all the added hits to judge."""
    plain, enriched = both(home)
    rows, added = [], []
    for word in WORDS:
        before, after = (each.retrieve(word, None, 500).hits for each in (plain, enriched))
        rows.append([diversity_of(each, word, min(cap, len(before), len(after))) for each in (plain, enriched)])
        known = {hit.key for hit in before}
        added += [(word, hit) for hit in after if hit.key not in known]
        print(f"{word:12} {len(before):4} -> {len(after):4} hits", *(f"{each:.2f}" for each in rows[-1]))
    without, widened = map(mean, zip(*rows, strict=True))
    print(f"Diversity {without:.3f} without and {widened:.3f} with enrichment: {widened / without - 1:+.1%}")
    print(f"{len(added)} hits were added. A sample:")
    for word, hit in sorted(random.Random(seed).sample(added, min(judged, len(added))), key=lambda pair: pair[0]):
        span = Profiles(enriched.corpus, [hit]).passages.table.select(["start", "end"]).to_pylist()[0]
        document = enriched.corpus.documents([hit.key])[hit.key]
        print(f"{word} | {document.title} | {' '.join(document.content[span['start'] : span['end']].split())[:200]}")


@app.command()
def ranking(home: Path, queries: Path) -> None:
    """nDCG@10 and Recall@100 without and with enrichment."""
    for name, explorer in zip(("without", "with"), both(home), strict=True):
        scores = []
        for query in records(queries):
            keys = [hit.key for hit in explorer.retrieve(query["query"], None, 500).hits]
            headings = explorer.corpus.headings(keys)
            ids = [headings[key].id for key in keys]
            scores.append((ndcg(ids, query["relevant"]), recall(ids, query["relevant"])))
        print("{:8} nDCG@10 {:.4f}  Recall@100 {:.4f}".format(name, *map(mean, zip(*scores, strict=True))))


@app.command()
def turns(home: Path, rounds: int = 7) -> None:
    """A search turn, message to stored reply, without and with the graph. The two take turns."""
    dialogs = [opened(home, graph).dialog() for graph in (False, True)]
    times: list[dict[str, list[float]]] = [{word: [] for word in WORDS} for _ in dialogs]
    for word in WORDS * rounds:
        for dialog, own in zip(dialogs, times, strict=True):
            start = time.perf_counter()
            dialog.answer(Address("owner", "terminal"), word, None)
            own[word].append(time.perf_counter() - start)
    without, loaded = (1000 * mean(map(median, own.values())) for own in times)
    print(f"Without the graph {without:.1f} ms, with it {loaded:.1f} ms: {loaded / without:.2f} times")


if __name__ == "__main__":
    app()
