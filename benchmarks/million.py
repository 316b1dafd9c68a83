"""Turns at 20,000 and at 1,000,000 documents, which are a home's own, repeated with synthetic vectors."""

import resource
import shutil
import time
from dataclasses import replace
from pathlib import Path
from timeit import timeit

import numpy as np
import pyarrow as pa
import typer

from benchmarks.homes import opened
from bot.sessions.records import Address
from search.encoders.model import unit
from search.index.catalog import scan
from search.index.rows import Passages, ints, vector_column
from search.index.schema import KEYED_TABLES

BLEND = 0.5  # of another document's vector, so that repeats are neighbours and not twins
DEPTH = 100

app = typer.Typer(help=__doc__, add_completion=False)


def _set(table: pa.Table, name: str, values: object) -> pa.Table:
    return table.set_column(table.column_names.index(name), table.field(name), [values])


@app.command()
def build(home: Path, target: Path, documents: int) -> None:
    shutil.copytree(home, target, symlinks=True)
    installation, chance = opened(target), np.random.default_rng(0)
    catalog = installation.catalog()
    ((name, collection),) = catalog.state().collections.items()
    tables = {each: catalog.database.open_table(f"{collection.prefix}_{each}") for each in collection.versions}
    rows = {each: table.to_arrow().combine_chunks() for each, table in tables.items()}
    vectors, repeats = Passages(rows["passages"]).vectors, documents // collection.documents
    for _ in range(repeats - 1):
        salt = int(chance.integers(1 << 62))
        new = {each: _set(rows[each], "key", ints(rows[each]["key"]) ^ salt) for each in KEYED_TABLES}
        new["documents"] = _set(
            new["documents"], "marks", ints(rows["documents"]["marks"]) ^ salt
        )  # or they would fold
        blended = unit(vectors + BLEND * chance.permutation(vectors)).astype(np.float16)
        new["passages"] = _set(new["passages"], "vector", vector_column(blended))
        for each in KEYED_TABLES:
            tables[each].add(new[each])
    counts = ints(rows["vocabulary"]["documents"]) * repeats
    tables["vocabulary"].add(_set(rows["vocabulary"], "documents", counts), mode="overwrite")
    grown = replace(collection, versions={each: table.version for each, table in tables.items()}, settled=False)
    catalog.publish(replace(catalog.state(), collections={name: grown}))
    with installation.indexer() as indexer:
        indexer.relink()  # builds the indexes


@app.command()
def turns(home: Path, queries: list[str]) -> None:
    """Each query is searched and then gathered from, once."""
    installation = opened(home)
    dialog, times = installation.dialog(), []
    opening = timeit(lambda: dialog.engine.warm(None), number=1)
    for message in (each for query in queries for each in (query, "1 2")):
        start = time.perf_counter()
        dialog.answer(Address("owner", "terminal"), message, None)
        times.append(1000 * (time.perf_counter() - start))
    corpus, memory = dialog.explorer(None).corpus, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    own = int(Path("/proc/self/status").read_text().partition("RssAnon:")[2].split()[0]) >> 10
    print(f"{len(corpus):,} documents, ready in {opening:.1f} s. Peak {memory:,} MB; {own:,} MB without mapped files.")
    for name, own in (("search", times[::2]), ("gather", times[1::2]), ("both", times)):
        print(name, "p50 {:.0f} ms, p95 {:.0f} ms".format(*np.percentile(own, [50, 95])))

    asked = installation.models().for_indexing(None, corpus.encoder)[0].encode_queries(queries)
    stored = scan(installation.catalog().open(corpus.collections[0].state, "passages"), ("key", "ordinal", "vector"))
    exact = np.argsort(-asked @ Passages(stored.sort_by([("key", "ascending"), ("ordinal", "ascending")])).vectors.T)
    kept = [
        np.isin(best[:DEPTH], corpus.nearest(vector, 500)).mean() for best, vector in zip(exact, asked, strict=True)
    ]
    print(f"Of exact search's top {DEPTH}, a turn's candidates hold {np.mean(kept):.3f}")


if __name__ == "__main__":
    app()
