"""Group one file by the chat's own method, in an index that lives only in memory."""

from dataclasses import replace
from pathlib import Path

from bot.dialog.manager import LONGEST_MESSAGE, Answer
from bot.dialog.presentation import present, result_view
from bot.errors import BotError
from bot.installation import Installation
from bot.moves import Move, Verb
from bot.rendering.sources import Sources, inert
from bot.replies import Notice, Reply
from bot.steps import Crumb, Step
from search.engine import Engine
from search.enrichment import Enricher
from search.index.catalog import Catalog
from search.indexing import Indexer, Progress, Report
from search.readers.reading import Options


def cluster_file(
    file: Path, query: str, groups: int | None, home: Installation, progress: Progress, options: Options
) -> tuple[Answer, Report]:
    if len(query) > LONGEST_MESSAGE:
        raise BotError(f"The query is over {LONGEST_MESSAGE:,} characters. Shorten it.")
    catalog, models = Catalog("memory://"), home.models()
    method = replace(home.method(), enrich=Enricher())  # a query only orders the documents: not worth fetching WordNet
    report = Indexer(catalog, models, home.settings.encoder, None).add([file], "file", progress, options)
    explorer = Engine(catalog, models, None, report.documents, method).explorer(None)
    reply: Reply = Notice(lead=("There are no documents with any text in that file.",))
    if report.documents:
        result = explorer.everything(inert(query), groups)
        trail = (Crumb("", (file.name,), result.total),)
        step = Step(None, Move(Verb.OVERVIEW), None, trail, result_view(explorer, result))
        reply = replace(present(explorer, step, result), hint="")
    return Answer(reply, Sources(explorer.corpus, reply)), report
