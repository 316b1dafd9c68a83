"""Commands that train the theses' models, into `trained/` in the home."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, progress_bar, say
from bot.cli.conversing import Json
from bot.errors import BotError

if TYPE_CHECKING:
    from kg.progress import Progress

BERT = "google-bert/bert-base-uncased"
LOGGED_SECONDS = 30  # between lines of progress, where there is no terminal to draw a bar on

app = typer.Typer(help="Train the theses' models on the graph, or on your documents.")


class Start(StrEnum):
    CONCEPTS = "concepts"
    WORDS = "words"
    RANDOM = "random"


Seed = Annotated[int, typer.Option(metavar="N", min=0, max=1 << 30, help="The same seed gives the same result.")]
Base = Annotated[str | None, typer.Option(metavar="MODEL", help="The model to start from, by hub name or folder.")]
Steps = Annotated[int, typer.Option(metavar="N", min=1, help="How many batches to learn from.")]
Batch = Annotated[int, typer.Option(metavar="N", min=2, help="Examples in a batch.")]
Rate = Annotated[float, typer.Option(metavar="X", min=0, help="The highest learning rate.")]
Layers = Annotated[int, typer.Option(metavar="N", min=0, help="How many top layers learn; 0 trains everything.")]
Output = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Where to put the model, if not in the home.")]
Entities = Annotated[int | None, typer.Option(metavar="N", min=1, help="How many, the best linked first.")]
Collections = Annotated[list[str] | None, typer.Option("--collection", metavar="NAME", help="All, unless named.")]
Starting = Annotated[Start, typer.Option(help="The word vectors to start from.")]
Dimensions = Annotated[int, typer.Option(metavar="N", min=2, max=2_000, help="Of a paragraph vector.")]
Passes = Annotated[int | None, typer.Option(metavar="N", min=1, help="Of Doc2Vec over the texts.")]


@app.command("rdf-bert")
def rdf_bert(
    base: Base = BERT,
    steps: Steps = 400,
    batch: Batch = 16,
    rate: Rate = 1e-4,
    layers: Layers = 2,
    seed: Seed = 0,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Fine-tune a BERT on the graph's triples, your own vocabularies first. An interrupted run resumes."""
    _tune("rdf-bert", base, (steps, batch, rate, layers, seed), output, as_json)


@app.command()
def contrastive(
    base: Base = None,
    steps: Steps = 200,
    batch: Batch = 32,
    rate: Rate = 2e-5,
    layers: Layers = 2,
    seed: Seed = 0,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Fine-tune a sentence encoder to match entities with their descriptions. An interrupted run resumes."""
    _tune("contrastive", base, (steps, batch, rate, layers, seed), output, as_json)


@app.command()
def rdf2vec(entities: Entities = None, seed: Seed = 0) -> None:
    """Learn entity vectors from walks in the graph."""
    _embed("rdf2vec", entities, seed)


@app.command()
def concepts(entities: Entities = None, seed: Seed = 0) -> None:
    """Learn word and concept vectors together, from the graph's abstracts and links."""
    _embed("concepts", entities, seed)


@app.command()
def doc2vec(
    collections: Collections = None,
    start: Starting = Start.CONCEPTS,
    dimensions: Dimensions = 500,
    passes: Passes = None,
    seed: Seed = 0,
) -> None:
    """Learn paragraph vectors for the indexed documents."""
    _paragraphs("doc2vec", collections, start, dimensions, passes, seed)


@app.command()
def sentence2vec(
    collections: Collections = None,
    start: Starting = Start.WORDS,
    dimensions: Dimensions = 100,
    passes: Passes = None,
    seed: Seed = 0,
) -> None:
    """Learn paragraph vectors for the indexed documents' sentences."""
    _paragraphs("sentence2vec", collections, start, dimensions, passes, seed)


@contextmanager
def reported() -> Iterator["Progress"]:
    """A bar on a terminal, and in a log a line now and then: these jobs can take hours."""
    due = time.monotonic() + LOGGED_SECONDS

    def advance(stage: str, done: int, total: int | None) -> None:
        nonlocal due
        bar(stage, done, total)
        if time.monotonic() > due and not sys.stderr.isatty():
            say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))
            due = time.monotonic() + LOGGED_SECONDS

    with progress_bar() as bar:
        yield advance


def _tune(
    name: str, base: str | None, options: tuple[int, int, float, int, int], output: Path | None, as_json: bool
) -> None:
    resources = installation().resources()
    graph, folder = resources.graph, (output or resources.folder / name).absolute()
    if folder.exists() and any(folder.iterdir()) and not (folder / "training.json").exists():
        raise BotError(f"{folder} holds something other than a model trained here. Give --output a new folder.")

    from search.encoders.model import DEFAULT_MODEL
    from search.theses.contrastive import Contrastive
    from search.theses.rdf_bert import RdfBert
    from search.theses.tuning import Plan, tune

    plan = Plan(base or DEFAULT_MODEL, *options, graph.version)
    with reported() as advance:
        task = RdfBert(graph, plan, advance) if name == "rdf-bert" else Contrastive(graph, plan, advance)
        before, after = tune(task, plan, folder, advance)
    if as_json:
        print(json.dumps({"model": str(folder), "before": before, "after": after}))
        return
    for loss in before:
        print(f"Held-out loss, {loss.replace('_', ' ')}: {before[loss]:.3f} before, {after[loss]:.3f} after.")
    print(f"Saved in {folder}. To index with it, set RESCATTER_ENCODER to that folder.")


def _embed(name: str, entities: int | None, seed: int) -> None:
    from search.theses.embeddings import ENTITIES, train_concepts, train_rdf2vec
    from search.theses.resources import require

    require("gensim")
    resources = installation().resources()
    with reported() as advance:
        train = train_rdf2vec if name == "rdf2vec" else train_concepts
        vectors = train(resources.graph, entities or ENTITIES, seed, advance)
    print(f"Saved {len(vectors):,} vectors in {resources.save(name, vectors)}.")


def _paragraphs(
    name: str, collections: list[str] | None, start: Start, dimensions: int, passes: int | None, seed: int
) -> None:
    from search.index.reader import IndexReader
    from search.rules import NO_RULES
    from search.text.sentences import sentences
    from search.theses.resources import require

    require("gensim")
    from search.theses.doc2vec import Recipe, train

    home = installation()
    corpus = IndexReader(home.catalog()).corpus(collections or None, NO_RULES)
    if missing := [each for each in collections or () if each not in corpus.names]:
        raise BotError(f"There is no collection {missing[0]}. See: rescatter status")
    if not len(corpus):
        raise BotError("There are no documents to train on. Add some with: rescatter add PATH")
    texts = [document.content for document in corpus.documents(corpus.keys.tolist()).values()]
    if name == "sentence2vec":
        texts = [text[each.start : each.end] for text in texts for each in sentences(text) if each.prose]
    resources = home.resources()
    with reported() as advance:
        model = train(texts, Recipe(start.value, True, dimensions, passes), resources, seed, advance)
    print(f"Saved {len(model.dv):,} vectors in {resources.save(name, model)}.")
