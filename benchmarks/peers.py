"""Whole turns over 500 hits, against warm BERTopic fitting the same hits with vectors supplied. Needs bertopic."""

from functools import partial
from pathlib import Path
from statistics import median

import typer
from threadpoolctl import threadpool_limits

from benchmarks.homes import opened
from benchmarks.surfaces import milliseconds
from bot.sessions.records import Address
from search.profiles import Profiles

ADDRESS = Address("owner", "terminal")


def main(home: Path, queries: list[str]) -> None:
    """Each query is run once. The first, and any with fewer than 500 hits, only warm both sides up."""
    from bertopic import BERTopic

    dialog, rows = opened(home).dialog(), []
    for query in queries:
        with threadpool_limits(1, "blas"):  # as the program runs
            search = milliseconds(partial(dialog.answer, ADDRESS, query, None))
            scene = dialog.scene(ADDRESS, None)
            gather = milliseconds(partial(dialog.answer, ADDRESS, "1 2", None))
        corpus, hits = scene.explorer.corpus, scene.current().hits
        documents = corpus.documents([hit.key for hit in hits])
        texts, vectors = [documents[hit.key].content for hit in hits], Profiles(corpus, hits).vectors
        peer = milliseconds(partial(BERTopic(min_topic_size=5).fit, texts, vectors))
        if len(hits) == 500 and query != queries[0]:
            rows.append((search, gather, peer))
    search, gather, peer = map(median, zip(*rows, strict=True))
    print(f"{len(rows)} queries. BERTopic {peer:.0f} ms; search {search:.0f} ms ({peer / search:.1f} times as fast);")
    print(f"gather of the two largest groups {gather:.0f} ms ({peer / gather:.1f} times as fast)")


if __name__ == "__main__":
    typer.run(main)
