import shutil
import socket

import numpy as np
import pytest

from search.encoders.cache import ModelCache
from search.errors import SearchError


@pytest.fixture(scope="module")
def texts(articles):
    return [article["text"] for article in articles[::4]]


@pytest.fixture(scope="module")
def other_model(encoder, tmp_path_factory):
    """The default model cut to one layer, with a projection and prompts, saved as a folder."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense

    network = SentenceTransformer(str(encoder.model.folder / "torch"), config_kwargs={"num_hidden_layers": 1})
    network.append(Dense(384, 32))
    network.prompts = {"query": "query: ", "document": "passage: "}
    folder = tmp_path_factory.mktemp("model")
    network.save(str(folder), create_model_card=False)
    return folder, network


def test_a_vector_depends_on_nothing_but_its_text(encoder, texts):
    together = encoder.encode_documents(texts)
    assert np.array_equal(together[::-1], encoder.encode_documents(texts[::-1]))
    assert np.array_equal(together[3], encoder.encode_documents(texts[3:4])[0])


def test_torch_and_int8_agree_and_torch_ignores_companions_too(encoder, texts):
    from search.encoders.full import TorchEncoder

    full = TorchEncoder(encoder.model, batch=4)
    vectors = full.encode_documents(texts)
    assert (vectors * encoder.encode_documents(texts)).sum(axis=1).min() > 0.98
    assert np.allclose(vectors[3], full.encode_documents(texts[3:4])[0], atol=1e-6)


def test_any_model_folder_is_exported_once_and_takes_over_an_index_aside(
    other_model, encoder, texts, tmp_path, new_home, shelf
):
    folder, network = other_model
    announced = []
    cache = ModelCache(tmp_path, announced.append)
    other, identity = cache.for_indexing(str(folder), None)
    expected = network.encode_document(texts, normalize_embeddings=True)
    assert (other.encode_documents(texts) * expected).sum(axis=1).min() > 0.98
    assert cache.for_indexing(str(folder), identity)[1] == identity
    assert len(announced) == 1

    shutil.copytree(encoder.model.folder, other.model.folder.with_name(encoder.model.fingerprint))
    home = new_home(shelf, cache=tmp_path, encoder=str(folder))
    chat, serving = home.chat(), []
    chat("goalkeeper", "save 1")
    with home.installation.indexer() as indexer:
        indexer.sync("documents", lambda _, done, total: done == total and serving.append(chat.ids("goalkeeper")))
    assert "other-7" in serving[0]
    assert (home.explorer().corpus.encoder, len(home.explorer().corpus)) == (identity, 48)
    assert chat.ids("saved") == {"other-7"}

    shutil.rmtree(folder)
    assert cache.for_queries(identity).encode_queries(["owl"]).shape == (1, 32)


def test_a_model_that_cannot_be_had_says_how_to_supply_one(tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        with pytest.raises(SearchError, match="set RESCATTER_ENCODER to its path"):
            ModelCache(tmp_path).for_indexing("nobody/nothing", None)
