"""The `rescatter` program. Commands import what they need as they run, which keeps `--help` and errors quick."""

import gc
import io
import logging
import os
import re
import sys

import typer

from bot.cli import conversing, documents, evaluating, graph, serving, sharing, training, transcripts, upkeep
from bot.cli.console import say
from bot.errors import USER_ERRORS

app = typer.Typer(add_completion=False, help="Conversational search: type a few words, pick groups, repeat.")
app.command()(conversing.demo)
app.command()(documents.add)
app.command()(documents.sync)
app.command()(documents.remove)
app.command()(upkeep.status)
app.command()(upkeep.backup)
app.command()(upkeep.move)
app.command()(sharing.share)
app.command()(sharing.unshare)
app.command()(conversing.chat)
app.command()(serving.web)
app.command()(sharing.login)
app.command()(serving.slack)
app.command()(conversing.cluster)
app.add_typer(graph.app, name="kg")
app.add_typer(transcripts.app, name="transcripts")
app.add_typer(training.app, name="train")
app.add_typer(evaluating.app, name="evaluate")


def main() -> None:
    _prepare_process()
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="rescatter", standalone_mode=False))
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See rescatter --help.", 2)
    except USER_ERRORS as error:
        _fail(str(error))
    except (KeyboardInterrupt, typer.Abort):
        _fail("Interrupted. Run it again to carry on.", 130)
    except Exception as error:
        _fail(_explained(error))


def _explained(error: Exception) -> str:
    from bot.outages import store_away

    if re.search("No space left|disk is full|File too large|quota exceeded", str(error), re.IGNORECASE):
        return "The disk is full. Nothing stored is lost: make room, and run it again."
    if store := store_away(error):
        return f"The {store} cannot be reached. Nothing stored is lost. To see what to fix: rescatter status"
    if isinstance(error, OSError):
        where = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{where}. Correct that and run it again."
    logging.getLogger(__name__).exception("A command failed")
    return f"Failed unexpectedly ({type(error).__name__}: {str(error)[:200]}). See rescatter.log in the home folder."


def _prepare_process() -> None:
    # A turn's matrices are small: a second BLAS thread gains little, and stalls whenever its core is busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # start-up makes a million lasting objects, which the default would scan over and over
    logging.getLogger().addHandler(logging.NullHandler())
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def _fail(message: str, status: int = 1) -> None:
    say(f"rescatter: {message}")
    sys.exit(status)
