"""Whole `add`, start-up aside, without and with a graph, against sentence-transformers only encoding the passages."""

import json
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import typer

from benchmarks.homes import records
from bot.installation import Installation
from bot.settings import Settings
from search.documents import Document
from search.encoders.model import DEFAULT_MODEL
from search.passages import analyse
from search.readers import read


def indexing_seconds(file: Path, graph: Path | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        home = Installation.open(Settings(home=Path(folder)))
        with replace(home, graph_folder=graph or home.graph_folder).indexer() as indexer:
            start = time.perf_counter()
            indexer.add([file], "documents")
            return time.perf_counter() - start


def main(file: Path, graph: Path, documents: int = 1_000, rounds: int = 1) -> None:
    from sentence_transformers import SentenceTransformer

    everything = records(file)
    chosen = random.Random(0).sample(everything, min(documents, len(everything)))
    model = Installation.open(Settings()).models().for_indexing(None, None)[0].model
    peer = SentenceTransformer(DEFAULT_MODEL, device="cpu")
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.jsonl")
        sample.write_text("".join(json.dumps(record) + "\n" for record in chosen))
        analyses = (analyse(each, model) for each in read(sample) if isinstance(each, Document))
        texts = [passage.text for analysis in analyses for passage in analysis.passages]
        peer.encode(texts[:64])
        rows = []
        for _ in range(rounds):
            start = time.perf_counter()
            peer.encode(texts)
            rows.append((time.perf_counter() - start, indexing_seconds(sample, None), indexing_seconds(sample, graph)))
    encoding, plain, linked = map(median, zip(*rows, strict=True))
    print(f"{len(chosen):,} documents, {len(texts):,} passages. sentence-transformers encodes in {encoding:.1f} s.")
    print(f"add: {plain:.1f} s, {encoding / plain:.2f} times its rate")
    print(f"add with the graph: {linked:.1f} s, {linked / plain:.2f} times as long")


if __name__ == "__main__":
    typer.run(main)
