import pytest

from tests.conftest import ARTICLES


@pytest.fixture
def stores(postgres, seaweed):
    return {"database_url": postgres.new_url(), "index_url": seaweed.new_url()}


@pytest.fixture
def replica(new_home, stores):
    """Make a home with nothing of its own, not even a cache or a way to fetch a model."""

    def make():
        home = new_home(**stores)
        home.environment |= {"RESCATTER_CACHE": str(home.folder / "cache"), "HF_HUB_OFFLINE": "1", "NLTK_DATA": ""}
        home.environment |= {"HF_HOME": str(home.folder / "hub"), "RESCATTER_MONITOR_PORT": "0"}
        return home

    return make


@pytest.fixture
def writer(new_home, stores):
    home = new_home(**stores)
    home.add(ARTICLES)
    home.installation.audiences().share("documents", ["everyone"])
    return home
