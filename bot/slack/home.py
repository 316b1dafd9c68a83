"""The App Home: recent searches, the reading list and help."""

from collections.abc import Iterator
from typing import Any

from bot.dialog.keeping import saved_hits
from bot.dialog.manager import NOTHING_SHARED
from bot.dialog.retracing import searches
from bot.dialog.scene import Scene
from bot.dialog.talking import EXAMPLES, PRIVACY
from bot.rendering.sources import Sources, one_line
from bot.replies import Title
from bot.slack import buttons
from bot.slack.blocks import Block, context, plain, section
from bot.slack.manifest import COMMAND

SEARCHES, SAVED, LINE = 5, 10, 150


def home_view(scene: Scene) -> dict[str, Any]:
    return {"type": "home", "blocks": list(_blocks(scene))}


def _blocks(scene: Scene) -> Iterator[Block]:
    corpus = scene.explorer.corpus
    recent, kept = searches(scene)[:SEARCHES] if len(corpus) else (), [hit.key for hit in saved_hits(scene)][::-1]
    sources = Sources(corpus, [recent, [Title(key) for key in kept[:SAVED]]])
    yield section(
        f"Send me a word or two: in Messages, with a mention in a channel, or after {COMMAND}. "
        "I answer with groups of documents. Pick the ones that look right, and I regroup those."
    )
    yield from context(f"You can search: {', '.join(corpus.names)}" if len(corpus) else NOTHING_SHARED)
    yield _header("Recent searches")
    for search in recent:
        yield section(one_line(sources.say(search.caption), LINE), buttons.resume(search.step))
    yield from context("" if recent else "None yet.")
    yield _header("Saved documents")
    yield from (section(one_line(sources.title(key), LINE), buttons.read(key)) for key in kept[:SAVED])
    yield from context("Type saved to list all of them, or export for a file." if kept else "None yet.")
    yield _header("What to type")
    yield section("\n".join(f"{example}  —  {meaning}" for example, meaning in EXAMPLES.items()))
    yield from context(PRIVACY, sources.credit)


def _header(text: str) -> Block:
    return {"type": "header", "text": plain(text)}
