"""Commands that measure methods on files with known answers."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.console import installation, say
from bot.cli.training import Dimensions, Passes, Seed, reported
from bot.errors import BotError

if TYPE_CHECKING:
    from search.evaluation.bench import Bench
    from search.evaluation.reports import Row

PICKER = "sentence-transformers/all-mpnet-base-v2"  # not the encoder that made the groups, so it cannot favour them
PICTURES = (".png", ".svg", ".pdf")

app = typer.Typer(help="Measure the default method and the theses' on files with known answers.")


def _drawable(file: Path | None) -> Path | None:
    """Checked before an experiment, not an hour into it."""
    if file:
        from search.theses.resources import require

        require("matplotlib")
        if file.suffix.lower() not in PICTURES or not file.parent.is_dir():
            raise BotError(
                f"A plot cannot be saved as {file}. Name a {', '.join(PICTURES)} file in an existing folder."
            )
    return file


File = Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object for each row, and nothing else.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", callback=_drawable, help="Also draw the table.")]
Sample = Annotated[int | None, typer.Option(metavar="N", min=2, help="Use only this many records, drawn by the seed.")]
Names = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeat it to compare several.")]


@app.command()
def clustering(
    file: File,
    representation: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="default, lsa, doc2vec, concepts, rdf2vec, rdf-bert or a model. Repeatable."),
    ] = None,
    clusterer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="default, kmeans, gmm, birch or bisecting. Repeatable.")
    ] = None,
    label: Annotated[str, typer.Option(metavar="FIELD", help="The field that holds each record's class.")] = "label",
    broader: Annotated[Path | None, typer.Option(metavar="FILE", help="JSON Lines of label and broader.")] = None,
    sample: Sample = None,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="Each has the next seed.")] = 3,
    share: Annotated[float, typer.Option(metavar="X", min=0.01, max=1, help="Of the records, for each run.")] = 1,
    dimensions: Dimensions = 500,
    passes: Passes = None,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Group a labelled file, and score the groups against its labels."""
    from search.evaluation import datasets
    from search.evaluation.clustering import Broader, Experiment
    from search.evaluation.points import Training
    from search.theses.clusterers import CLUSTERERS

    clusterers = _among(clusterer or ["default"], CLUSTERERS, "clusterer")
    documents, classes = zip(*datasets.sample(datasets.labelled(file, label, say), sample, seed), strict=True)
    above = {each.label: each.broader for each in datasets.records(broader, Broader)} if broader else None
    with _bench() as bench:
        seeds, training = range(seed, seed + runs), Training(dimensions, passes, seed)
        experiment = Experiment(bench, documents, classes, seeds, share, training, above)
        rows = [row for name in representation or ["default"] for row in experiment.rows(name, clusterers)]
    _report(rows, plot, as_json)


@app.command()
def summaries(
    file: File,
    summariser: Names = None,
    sentences: Annotated[int, typer.Option(metavar="N", min=1, help="In each summary.")] = 2,
    topic: Annotated[list[str] | None, typer.Option(metavar="ID", help="Score only these, each in a row.")] = None,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Summarise each topic's sentences, and score the summaries by ROUGE and cosine."""
    from search.evaluation.datasets import records
    from search.evaluation.reports import Row
    from search.evaluation.summarising import SUMMARISERS, Topic, summary_scores

    topics, rows = records(file, Topic), []
    ids = [each.id for each in topics]
    chosen = [ids.index(each) for each in _among(topic or [], ids, "topic")]
    with _bench() as bench:
        for name in _among(summariser or SUMMARISERS, SUMMARISERS, "summariser"):
            scores = summary_scores(bench, topics, name, sentences, seed)
            rows += [Row({"summariser": name, "topic": ids[at]}, [scores[at]]) for at in chosen]
            rows.append(Row({"summariser": name, "topic": "mean"}, [scores[at] for at in chosen] or scores))
    _report(rows, plot, as_json)


@app.command()
def compression(file: File, sample: Sample = None, seed: Seed = 0, plot: Plot = None, as_json: Json = False) -> None:
    """Compress sentences, beside copying them and deleting as many words at random."""
    from search.evaluation.datasets import records
    from search.evaluation.summarising import Shortening, compression_rows

    with _bench() as bench:
        rows = list(compression_rows(bench, records(file, Shortening), sample, seed))
    _report(rows, plot, as_json)


@app.command()
def retrieval(corpus: File, queries: File, retriever: Names = None, plot: Plot = None, as_json: Json = False) -> None:
    """Search a corpus for judged queries, and score the rankings by nDCG@10 and Recall@100."""
    from search.evaluation.datasets import documents, records
    from search.evaluation.reports import Row
    from search.evaluation.searching import Judged, ranking_scores
    from search.theses.systems import RETRIEVERS

    names, judged = _among(retriever or RETRIEVERS, RETRIEVERS, "retriever"), records(queries, Judged)
    method, searched, rows = installation(logged=False).method(), documents(corpus, say), []
    with _bench() as bench:
        for name in names:
            scores = ranking_scores(bench, searched, judged, replace(method, retrieve=RETRIEVERS[name]))
            rows.append(Row({"retriever": name}, scores))
    _report(rows, plot, as_json)


@app.command()
def results(
    file: File,
    picker: Annotated[str, typer.Option(metavar="MODEL", help="The encoder that plays the user.")] = PICKER,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Group the results of ambiguous searches by the chat's method, and score the groups by ARI and Pick F."""
    from search.enrichment import Enricher
    from search.evaluation.datasets import records
    from search.evaluation.reports import Row
    from search.evaluation.searching import Ambiguous, group_scores

    searches, home = records(file, Ambiguous), installation(logged=False)
    method, user = replace(home.method(), enrich=Enricher()), home.models().for_indexing(picker, None)[0]
    with _bench() as bench:
        scores = [group_scores(bench, search, method, user) for search in searches]
    _report([Row({"method": home.settings.method}, scores)], plot, as_json)


@app.command()
def diversity(
    file: File,
    query: Annotated[list[str], typer.Option(metavar="TEXT", help="Repeat it for several searches.")],
    seed: Seed = 0,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Search a file with and without enrichment, and measure how far apart and how tight the groups are."""
    from search.evaluation.datasets import documents
    from search.evaluation.searching import diversity_rows

    with _bench() as bench:
        rows = list(diversity_rows(bench, documents(file, say), query, installation(logged=False).method(), seed))
    if not rows:
        raise BotError("No query finds enough documents to group. Try commoner words.")
    _report(rows, plot, as_json)


@app.command()
def vocabulary(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)], plot: Plot = None, as_json: Json = False
) -> None:
    """Measure how many of each file's words the graph's abstracts have too."""
    from search.evaluation import vocabulary as words
    from search.evaluation.datasets import documents
    from search.evaluation.reports import Row
    from search.theses.embeddings import ENTITIES, abstracts

    known = words.vocabulary(text for _, text in abstracts(installation().resources().graph, ENTITIES))
    counts = ((file, words.vocabulary(each.content for each in documents(file, say))) for file in files)
    _report([Row({"file": file.name}, [words.shared(own, known)]) for file, own in counts], plot, as_json)


@contextmanager
def _bench() -> Iterator["Bench"]:
    from search.evaluation.bench import Bench

    home = installation()
    with reported() as advance:
        yield Bench(home.home / "evaluation", home.resources(), home.settings.encoder, advance)


def _among(names: Iterable[str], known: Collection[str], kind: str) -> list[str]:
    for name in names:
        if name not in known:
            raise BotError(f"There is no {kind} {name}. Use one such as: {', '.join(list(known)[:8])}.")
    return list(names)


def _report(rows: list["Row"], plot: Path | None, as_json: bool) -> None:
    from search.evaluation import reports

    print("\n".join(map(reports.json_line, rows)) if as_json else reports.table(rows), flush=True)
    if plot:
        reports.plot(rows, plot)
