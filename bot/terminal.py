"""The terminal surface: a prompt with line editing, or one message per line of piped input."""

import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.text import Text

from bot.dialog.manager import Answer, DialogManager
from bot.outages import TRY_AGAIN, store_away
from bot.rendering.json_lines import json_line
from bot.rendering.lines import Style, lines, plain_text
from bot.rendering.sheets import file_name, sheet_bytes
from bot.rendering.sources import Sources, one_line
from bot.replies import Failure, Sheet
from bot.sessions.records import Address
from search.index.catalog import State
from search.index.corpus import Corpus
from search.rules import NO_RULES

WIDEST = 110  # longer lines are hard to read
STYLES: dict[Style, str] = {"plain": "", "strong": "bold", "faint": "dim", "match": "bold yellow", "problem": "red"}
QUIT = frozenset({"quit", "exit"})


def chat(dialog: DialogManager, user: str, as_json: bool, welcome: str) -> None:
    """Whoever has the terminal owns the installation, and sees every collection."""
    address = Address(user, "terminal")
    interactive = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    if interactive:
        print(welcome)
        if left := dialog.current(address, None):
            print("\nWhere you left off:")
            show(left, as_json)
    for message in _typed() if interactive else (line.rstrip("\r\n") for line in sys.stdin):
        if not interactive and not as_json:
            print(f"> {one_line(message, 200)}")
        try:
            answer = dialog.answer(address, message, None)
        except Exception as error:
            if not store_away(error):
                raise
            answer = Answer(Failure(lead=(TRY_AGAIN,)), Sources(Corpus([], State(), NO_RULES), ()))
        show(answer, as_json)


def show(answer: Answer, as_json: bool) -> None:
    if as_json:
        print(json_line(answer.reply, answer.sources), flush=True)
        return
    if sys.stdout.isatty():
        _paint(answer)
    else:
        print(plain_text(answer.reply, answer.sources))
    if isinstance(answer.reply, Sheet) and answer.reply.format:
        print(_write(answer.reply, sheet_bytes(answer.reply, answer.sources)))
    print(flush=True)


def _typed() -> Iterator[str]:
    from prompt_toolkit import PromptSession  # piped input is spared its import
    from prompt_toolkit.auto_suggest import AutoSuggestFromHistory

    # History stays in memory: a file of past messages would outlive `forget me`.
    session: PromptSession[str] = PromptSession([("bold ansicyan", "> ")], auto_suggest=AutoSuggestFromHistory())
    while True:
        try:
            message = session.prompt().strip()
        except KeyboardInterrupt:
            if session.default_buffer.text:
                continue
            return
        except EOFError:
            return
        if message.lower() in QUIT:
            return
        if message:
            yield message


def _paint(answer: Answer) -> None:
    """Text objects, never markup: a document's brackets stay brackets."""
    console = Console(highlight=False)
    width = min(console.width, WIDEST)
    with console:
        for line in lines(answer.reply, answer.sources):
            body = Text.assemble(*((text, STYLES[style]) for text, style in line.spans))
            for number, row in enumerate(body.wrap(console, max(width - line.indent, 20))):
                row.rstrip()
                console.print(Text.assemble((("" if number else line.marker).ljust(line.indent), "bold cyan"), row))


def _write(sheet: Sheet, content: bytes) -> str:
    """Into the working folder, under a name that is not taken."""
    name = Path(file_name(sheet))
    names = (name.with_stem(f"{name.stem}-{number}") if number > 1 else name for number in count(1))
    path = next(each for each in names if not each.exists()).absolute()
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        return f"{path} could not be written ({error.strerror}). Start the chat in a folder that you can write to."
    return f"Written to {path}"
