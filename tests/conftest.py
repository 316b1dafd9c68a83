"""Real parts for every test: the default model, and an installation that holds `data/articles.jsonl`."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy
from hypothesis import settings

from bot.installation import Installation
from bot.rendering.json_lines import json_line
from bot.sessions.records import Address
from bot.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
ARTICLES = ROOT / "tests" / "data" / "articles.jsonl"
SHARED = ROOT.parent / "shared"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# No test may touch the installation of whoever runs it. Prepared models are shared: they take half a minute to make.
for name in [
    name
    for name in os.environ
    if name.startswith(("RESCATTER_", "SLACK_", "AWS_", "RAY_")) and name != "RESCATTER_CACHE"
]:
    del os.environ[name]
# Nor may it download anything but the model. WordNet comes from the shared data, or not at all.
os.environ["RESCATTER_WORDNET_URL"] = os.environ["RESCATTER_DBPEDIA_URL"] = "http://127.0.0.1:9/"
os.environ["NLTK_DATA"] = str(SHARED / "words" / "nltk_data")
os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", "localhost", os.environ.get("no_proxy")]))

pytest_plugins = ["tests.dbpedia", "tests.servers", "tests.trained"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


class Chat:
    """One user's side of a conversation. Replies come as `chat --json` prints them."""

    def __init__(self, installation, user="owner", allowed=None):
        self.dialog, self.address, self.allowed = installation.dialog(), Address(user, "terminal"), allowed

    def __call__(self, *messages):
        """Send each message, and return the last reply."""
        for message in messages:
            answer = self.dialog.answer(self.address, message, self.allowed)
        return json.loads(json_line(answer.reply, answer.sources))

    def ids(self, *messages):
        reply = self(*messages)
        return {each["id"] for holder in (reply, *reply["groups"]) for each in holder["documents"]}

    @property
    def step(self):
        return self.dialog.store.position(self.address).step


class Home:
    """An installation in a folder, driven in this process or through the real program."""

    def __init__(self, folder, **options):
        self.folder = folder
        self.installation = Installation.open(Settings(home=folder / "home", **options))
        stores = {f"RESCATTER_{name.upper()}": options[name] or "" for name in options if name.endswith("_url")}
        self.environment = os.environ | stores | {"RESCATTER_HOME": str(folder / "home")}

    def add(self, *paths, collection="documents", options=None):
        with self.installation.indexer() as indexer:
            return indexer.add(paths, collection, options=options)

    def sync(self):
        with self.installation.indexer() as indexer:
            return indexer.sync("documents")

    def documents(self):
        corpus = self.explorer().corpus
        return list(corpus.documents(corpus.keys.tolist()).values())

    def write(self, name, records):
        path = self.folder / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    def hold(self, records, collection="documents"):
        """Index records, or texts, which get their positions as ids. Holding others replaces them."""
        records = [{"id": str(at), "text": each} if isinstance(each, str) else each for at, each in enumerate(records)]
        return self.add(self.write(f"{collection}.jsonl", records), collection=collection)

    def chat(self, user="owner", allowed=None):
        return Chat(self.installation, user, allowed)

    def explorer(self, allowed=None):
        return self.installation.engine().explorer(allowed)

    def rows(self, sql):
        return [tuple(row) for row in self.installation.database.rows(sqlalchemy.text(sql))]

    @contextmanager
    def serving(self, *arguments, until, **variables):
        """Run the real program. Yields it with what it has said, once that includes `until`."""
        options = {"env": self.environment | variables, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(self.command(*arguments), **options) as process:
            try:
                said = ""
                while until not in said:
                    line = process.stderr.readline()
                    assert line, said
                    said += line
                yield process, said
            finally:
                process.kill()

    def command(self, *arguments):
        return [shutil.which("rescatter", path=Path(sys.executable).parent), *map(str, arguments)]

    def run(self, *arguments, input="", **variables):
        options = {"input": input, "capture_output": True, "encoding": "utf-8", "cwd": self.folder, "timeout": 600}
        return subprocess.run(self.command(*arguments), env=self.environment | variables, **options)


@pytest.fixture(scope="session")
def articles():
    return [json.loads(line) for line in ARTICLES.read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """Make an empty installation, or a copy of another, with any settings."""

    def make(original=None, **options):
        folder = tmp_path_factory.mktemp("installation")
        if original:
            shutil.copytree(original.installation.home, folder / "home")
        return Home(folder, **options)

    return make


@pytest.fixture(scope="session")
def shelf(new_home):
    """The articles, indexed once. Tests that talk or write take `library`, a copy."""
    home = new_home()
    home.add(ARTICLES)
    home.installation.enricher().wordnet.prepare()
    return home


@pytest.fixture(scope="session")
def linked_shelf(new_home, shelf, inputs):
    home = new_home(shelf)
    assert home.run("kg", "load", inputs).returncode == 0
    return home


@pytest.fixture
def linked(new_home, linked_shelf):
    """The articles, with the small DBpedia and vocabulary loaded after them."""
    return new_home(linked_shelf)


@pytest.fixture
def library(new_home, shelf):
    return new_home(shelf)


@pytest.fixture
def empty(new_home):
    return new_home()


@pytest.fixture
def chat(library):
    return library.chat()


@pytest.fixture(scope="session")
def models(new_home):
    return new_home().installation.models()


@pytest.fixture(scope="session")
def encoder(models):
    return models.for_indexing(None, None)[0]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the shared data is not beside this checkout")
    return SHARED
