"""Check each configured part. One that fails says what to fix, and the others are checked all the same."""

import os
import re
import shutil
from collections.abc import Callable, Iterator

from bot.cli.documents import workshop_at
from bot.cli.faults import fault_lines
from bot.errors import USER_ERRORS, BotError
from bot.installation import Installation
from bot.schedule import last_failure
from bot.sessions.database import shown
from kg.graph import Graph
from kg.layout import published
from search.index.catalog import State
from search.index.sources import read_sources

PROBLEM = "PROBLEM"
LEAST_FREE_BYTES = 200 << 20
# What an object store's error says, and what to do about it.
_ADVICE = {
    "NoSuchBucket|status: 404|404 Not Found": "Create the bucket, or correct RESCATTER_INDEX_URL.",
    "403 Forbidden|status: 403|AccessDenied|InvalidAccessKeyId|SignatureDoesNotMatch|credential": (
        "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list, read, write and delete there."
    ),
    "error sending request|kind: (?:Connect|Timeout)": "Check that the object store runs, and AWS_ENDPOINT_URL.",
}


class Status:
    def __init__(self, home: Installation, everything: bool, ray: str | None) -> None:
        self._home, self._everything, self._ray = home, everything, ray
        self._state: State | None = None

    def lines(self) -> Iterator[str]:
        checks: dict[str, Callable[[], Iterator[str]]] = {
            "home": self._folder,
            "index": self._index,
            "sessions": self._sessions,
            "encoder": self._encoder,
            "graph": self._graph,
            "Slack": self._slack,
            "Ray": self._cluster,
        }
        for part, check in checks.items():
            try:
                yield from check()
            except USER_ERRORS as error:
                yield f"{PROBLEM} with {part}: {error}"
            except (OSError, ValueError, RuntimeError) as error:
                said = " ".join(str(error).split())
                advice = next((each for sign, each in _ADVICE.items() if re.search(sign, said)), "Check its setting.")
                yield f"{PROBLEM} with {part}: {advice} It said: {said[:400]}"

    def _folder(self) -> Iterator[str]:
        yield f"Home: {self._home.home}"
        if (free := shutil.disk_usage(self._home.home).free) < LEAST_FREE_BYTES:
            raise BotError(f"Only {free >> 20} MB are free on its disk. Make room.")

    def _index(self) -> Iterator[str]:
        catalog = self._home.catalog()
        yield f"Index: {catalog.folder or self._home.settings.index_url}"
        catalog.database.list_tables()  # a missing bucket would otherwise pass for an empty index
        state = self._state = catalog.state()
        sources = read_sources(catalog, state)
        for name in sorted({*state.collections, *(root.collection for root in state.roots)}):
            stored = state.collections.get(name)
            size = f"{stored.documents:,} documents in {stored.passages:,} passages" if stored else "no documents"
            yield f"Collection {name}: {size}"
            for root in (root for root in state.roots if root.collection == name):
                yield f"  from {root.address}" + (f"; the last sync failed: {root.problem}" if root.problem else "")
            for each in (each for each in state.exclusions if each.collection == name):
                yield f"  without {each.address}" + (f", id {each.id}" if each.id else "")
            faults = (fault for _, source in sorted(sources.get(name, {}).items()) for fault in source.faults)
            yield from (f"  {line}" for line in fault_lines(faults, self._everything))
            for table in stored.versions if stored else ():
                catalog.open(state.collections[name], table)
        if failure := last_failure(self._home):
            yield f"The last scheduled sync failed, at {failure}"
        if catalog.shared and not state.collections and (self._home.home / "index" / "catalog.lance").exists():
            yield "  The home has an index that is not in use. Bring it here with: rescatter move"

    def _sessions(self) -> Iterator[str]:
        database = self._home.database
        yield f"Sessions: {shown(database.engine)}"
        if not database.embedded and (self._home.home / "sessions.db").exists():
            yield "  The home has sessions that are not in use. Bring them here with: rescatter move"
        if self._state:
            yield from (f"Who sees {line}" for line in self._home.audiences().describe(self._state.collections))

    def _encoder(self) -> Iterator[str]:
        if (state := self._state) is None:
            return
        if state.encoder is None:
            yield "No documents yet. Add some with: rescatter add PATH"
            return
        self._home.index_models().for_queries(state.encoder).encode_queries(["a check"])
        yield f"Encoder: {state.encoder.model} ({state.encoder.runtime})"
        if state.rebuild:
            yield f"A change to {state.rebuild.encoder.model} is under way. If it was interrupted, run: rescatter sync"

    def _graph(self) -> Iterator[str]:
        if self._state and self._state.graph not in (None, published(self._home.graph_folder)):
            yield "Knowledge graph: published, and not copied here yet. It is fetched when a server or chat starts"
        elif graph := Graph.open(self._home.graph_folder):
            yield f"Knowledge graph: {graph.triples:,} triples, {graph.entities:,} entities"
        else:
            yield "Knowledge graph: not loaded; see rescatter kg --help"

    def _slack(self) -> Iterator[str]:
        if os.environ.get("SLACK_BOT_TOKEN"):
            from bot.slack import server

            workspace = server.connect()
            if not os.environ.get("SLACK_SIGNING_SECRET"):
                token = server.credential("SLACK_APP_TOKEN")
                workspace.check("SLACK_APP_TOKEN", lambda: workspace.client.apps_connections_open(app_token=token))
            yield f"Slack: {workspace.workspace}"

    def _cluster(self) -> Iterator[str]:
        with workshop_at(self._ray) as workshop:
            if workshop:
                yield f"Ray: {workshop.describe()}"
