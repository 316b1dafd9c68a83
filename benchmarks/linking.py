"""Time entity linking and print a seeded random sample of links to judge.

python -m benchmarks.linking GRAPH_FOLDER bbc.jsonl.gz 20ng.jsonl.gz --seed 1
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.homes import records
from kg.graph import Graph, Link

QUERIES = ["man utd", "ipod", "java", "mercury", "tony blair iraq", "mobile media player", "united states"]


def read_texts(path: Path) -> list[str]:
    return [f"{record.get('title', '')}\n\n{record['text']}" for record in records(path)]


def median_ms(call: Callable[..., object], arguments: list[str] | list[int]) -> float:
    times = []
    for argument in arguments * 20:
        start = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def link_all(graph: Graph, name: str, texts: list[str]) -> list[tuple[str, Link]]:
    start = time.process_time()
    linked = [graph.link(text) for text in texts]
    ms = 1000 * (time.process_time() - start)
    words = sum(len(text.split()) for text in texts)
    links = statistics.mean(map(len, linked))
    entities = statistics.mean(len({link.entity for link in links}) for links in linked)
    print(
        f"{name}: {len(texts)} documents, {ms / len(texts):.2f} ms each, {400 * ms / words:.2f} ms per 400 words, "
        f"{links:.1f} links to {entities:.1f} entities each"
    )
    return [(text, link) for text, links in zip(texts, linked, strict=True) for link in links]


def show(graph: Graph, number: int, text: str, link: Link, context: int) -> None:
    entity = graph.entity(link.entity)
    before, after = text[max(0, link.start - context) : link.start], text[link.end : link.end + context]
    line = " ".join(f"{before}[[{text[link.start : link.end]}]]{after}".split())
    print(f"{number:3} {entity.label if entity else '?'} | {line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graph", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+", help="JSON Lines files with `title` and `text`")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--documents", type=int, default=2000, help="documents drawn from each corpus")
    parser.add_argument("--links", type=int, default=100, help="links shown from each corpus")
    parser.add_argument("--context", type=int, default=60, help="characters shown on each side of a link")
    options = parser.parse_args()

    start = time.perf_counter()
    graph = Graph.open(options.graph)
    if graph is None:
        parser.error(f"there is no graph in {options.graph}; run `rescatter kg load` first")
    print(f"open: {1000 * (time.perf_counter() - start):.1f} ms, {graph.triples} triples, {graph.entities} entities")
    ids = [mention.senses[0] for query in QUERIES for mention in graph.link_query(query)]
    print(f"link_query: {median_ms(graph.link_query, QUERIES):.3f} ms")
    if ids:
        print(f"names: {median_ms(graph.names, ids):.3f} ms")
        print(f"neighbour_ids: {median_ms(graph.neighbour_ids, ids):.3f} ms")
    chance = random.Random(options.seed)
    for path in options.corpora:
        texts = read_texts(path)
        links = link_all(graph, path.name, chance.sample(texts, min(options.documents, len(texts))))
        for number, (text, link) in enumerate(chance.sample(links, min(options.links, len(links))), 1):
            show(graph, number, text, link, options.context)


if __name__ == "__main__":
    main()
