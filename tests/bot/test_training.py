"""Training through the program, and the chat under what it trained."""

import json
import re
import subprocess
import sys

import pytest

from bot.errors import USER_ERRORS
from kg.progress import silent
from search.encoders.model import DEFAULT_MODEL


@pytest.fixture(scope="module")
def bert(tmp_path_factory, encoder):
    """Untrained, and as small as a BERT can be."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder.model.folder / "torch")
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    transformers.BertForPreTraining(transformers.BertConfig(**sizes)).save_pretrained(folder)
    return str(folder)


def test_rdf_bert_lowers_its_held_out_loss_and_saves_a_mean_pooled_encoder(linked, command, bert):
    options = ["--base", bert, "--steps", 30, "--batch", 4, "--rate", 0.03, "--layers", 0, "--json"]
    report = json.loads(command(linked, "train", "rdf-bert", *options))
    assert report["after"]["masked_words"] < report["before"]["masked_words"] - 1
    assert report["before"]["next_sequence"] == pytest.approx(0.69, abs=0.05)

    from sentence_transformers import SentenceTransformer

    assert SentenceTransformer(report["model"])[1].pooling_mode == "mean"


def test_yims_system_converses_with_any_encoder_for_its_own(linked, new_home):
    chat = new_home(linked, method="yim", representation=DEFAULT_MODEL).chat()
    assert len(chat("mercury")["groups"]) == 5
    assert len(chat("3 groups")["groups"]) == 3


def test_an_interrupted_training_resumes_to_the_same_weights(trained, bert, tmp_path, monkeypatch):
    from search.theses import tuning
    from search.theses.rdf_bert import RdfBert

    monkeypatch.setattr(tuning, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(tuning, "HELD_OUT_BATCHES", 1)
    graph, steps = trained.installation.resources().graph, []

    def run(name, rate=0.01, stop=None):
        def progress(stage, done, _):
            steps.extend([done] * (stage == "Training"))
            if (stage, done) == ("Training", stop):
                raise KeyboardInterrupt

        plan = tuning.Plan(bert, 4, 2, rate, 1, 0, graph.version)
        losses = tuning.tune(RdfBert(graph, plan, silent), plan, tmp_path / name, progress)
        return losses, (tmp_path / name / "model.safetensors").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        run("broken", stop=2)
    with pytest.raises(USER_ERRORS, match="other options"):
        run("broken", rate=0.5)
    assert run("broken") == run("whole")
    assert steps == [1, 2, 3, 4] * 2


def test_contrastive_training_changes_the_held_out_loss(linked, command, bert):
    options = ["--base", bert, "--steps", 3, "--rate", 0.01, "--json"]
    report = json.loads(command(linked, "train", "contrastive", *options))
    assert 0 < report["before"]["pairs"] != report["after"]["pairs"]


def test_training_overwrites_no_other_folder(trained, command):
    with pytest.raises(USER_ERRORS, match="new folder"):
        command(trained, "train", "rdf-bert", "--output", trained.folder)


def test_borses_system_converses_after_its_three_trainings(shared, linked, new_home, command):
    for model in ("concepts", "doc2vec", "sentence2vec"):
        assert command(linked, "train", model).startswith("Saved")
    chat = new_home(linked, method="borse").chat()
    groups = chat("mercury")["groups"]
    assert len(groups) == 5
    assert all(group["summary"] for group in groups)
    assert chat.ids("1") == {each["id"] for each in groups[0]["documents"]}


def test_a_compressed_summary_marks_its_deletions_and_quotes_the_rest(shared, shelf, new_home, articles):
    contents = {each["id"]: " ".join([each["title"], each["text"]]) for each in articles}
    reply = new_home(shelf, compress=True).chat()("mercury")
    sentences = [each for group in reply["groups"] for each in group["summary"]]
    assert "[…]" in reply["text"]
    assert any("[…]" in each["text"] for each in sentences)
    for each in sentences:
        assert re.search(".+".join(map(re.escape, each["text"].split("[…]"))), contents[each["id"]])


def test_tf_idf_retrieval_finds_only_documents_with_the_words_the_densest_first(empty, new_home):
    empty.hold(["A walrus met a carpenter on the beach.", "Walrus, walrus.", "Seals and sea lions.", "Beach huts."])
    chat = new_home(empty, retriever="tfidf", enrich=False).chat()
    assert [each["id"] for each in chat("walrus")["documents"]] == ["1", "0"]
    assert chat.ids('"beach huts" walrus') == {"3"}
    assert chat("xylophone")["total"] == 0


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"method": "yim"}, "rescatter train rdf-bert"),
        ({"method": "borse"}, "rescatter train doc2vec"),
        ({"representation": "rdf2vec"}, "rescatter kg fetch"),
        ({"representation": DEFAULT_MODEL, "summariser": "sentence2vec"}, "rescatter train sentence2vec"),
    ],
)
def test_a_missing_model_says_how_to_get_it(new_home, options, advice):
    with pytest.raises(USER_ERRORS, match=advice):
        new_home(**options).installation.method()


def test_a_missing_extra_says_how_to_install_it(trained, new_home, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(USER_ERRORS, match=r"\[research\]"):
        new_home(trained, method="borse").installation.method()


def test_the_default_chat_imports_nothing_of_the_theses(library):
    code = "import sys, bot.cli; bot.cli.console.installation().engine().warm(None); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], env=library.environment, text=True).split()
    assert "search.engine" in modules
    assert not {"search.theses", "torch", "gensim", "matplotlib"} & set(modules)
