"""Time and peak memory of `add` at two sizes, and of a sync with nothing changed."""

import json
import multiprocessing
import os
import random
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer

from benchmarks.homes import records
from bot.installation import Installation
from bot.settings import Settings
from search.encoders.int8 import Int8Encoder
from search.encoders.model import Vectors, unit


def random_vectors(encoder: Int8Encoder, texts: Sequence[str]) -> Vectors:
    return unit(np.random.default_rng(len(texts)).normal(size=(len(texts), encoder.model.dimensions)))


def write(folder: Path, texts: list[str], size: int, files: bool) -> None:
    """Each document is half of one text and half of another."""
    chance, made = random.Random(0), []
    for number in range(size):
        first, second = (text.split() for text in chance.sample(texts, 2))
        made.append({"id": number, "text": " ".join(first[: len(first) // 2] + second[len(second) // 2 :])})
    contents = (
        {f"{each['id']}.txt": each["text"] for each in made}
        if files
        else {"all.jsonl": "\n".join(map(json.dumps, made))}
    )
    for name, content in contents.items():
        (folder / name).write_text(str(content), encoding="utf-8")
        os.utime(folder / name, (0, 0))  # a file of this very second would be read again


def measure(folder: Path, size: int, encode: bool) -> None:
    if not encode:
        Int8Encoder.encode_documents = Int8Encoder.encode_queries = random_vectors  # type: ignore[method-assign]
    with Installation.open(Settings(home=folder / "home")).indexer() as indexer:
        start = time.perf_counter()
        indexer.add([folder / "in"], "documents")
        added = time.perf_counter()
        indexer.sync("documents")
        indexer.clean()
        synced = time.perf_counter()
    own, parser = (resource.getrusage(who).ru_maxrss >> 10 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    disk = sum(path.stat().st_size for path in (folder / "home").rglob("*")) >> 20
    print(
        f"{size:,}: add {added - start:.1f} s, {own} MB (parser {parser}), disk {disk} MB; sync {synced - added:.2f} s"
    )


def main(file: Path, size: int = 10_000, files: bool = False, encode: bool = True) -> None:
    """With --no-encode, vectors are random: that leaves the part of the work that might not grow evenly."""
    texts = [record["text"] for record in records(file)]
    for count in (size, 10 * size):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in").mkdir()
            for job, arguments in (
                (write, (Path(folder, "in"), texts, count, files)),
                (measure, (Path(folder), count, encode)),
            ):
                process = multiprocessing.get_context("spawn").Process(target=job, args=arguments)
                process.start()
                process.join()


if __name__ == "__main__":
    typer.run(main)
