"""The theses' models, tiny, trained once on the test articles and the small DBpedia."""

import pytest

from bot.cli import app
from kg.progress import silent


@pytest.fixture(scope="session")
def trained(shared, new_home, linked_shelf, articles):
    """An installation with the articles, the graph and every model that gensim trains. Lemmas need NLTK's data."""
    from search.theses.doc2vec import Recipe, train
    from search.theses.embeddings import train_concepts, train_rdf2vec

    home = new_home(linked_shelf)
    resources = home.installation.resources()
    resources.save("rdf2vec", train_rdf2vec(resources.graph, 100, 0, silent))
    resources.save("concepts", train_concepts(resources.graph, 100, 0, silent))
    texts = [f"{each['title']}\n\n{each['text']}" for each in articles[::2]]  # the others are inferred
    for name, start in (("doc2vec", "concepts"), ("sentence2vec", "words")):
        resources.save(name, train(texts, Recipe(start, dimensions=16), resources, 0, silent))
    return home


@pytest.fixture
def command(monkeypatch, capsys):
    """Run the program in this process, which spares each test the imports. Returns what it printed."""

    def run(home, *arguments):
        monkeypatch.setenv("RESCATTER_HOME", str(home.installation.home))
        app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return run
