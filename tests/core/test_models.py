"""The embedders' other models."""

import shutil
from importlib.metadata import distribution

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from es_topiclabel import OptionError
from es_topiclabel.plugin import unit_rows
from es_topiclabel_semantic.minilm import MiniLm
from tests.core.snippets import positions
from tests.core.test_vectors import ANIMALS, MONEY

TIERE = ["Ein Welpe bellt", "Der Hund wedelt", "Terrier und Pudel", "Dackel an der Leine", "Zwinger für Jagdhunde"]
GELD = ["Die Bank hebt Zinsen an", "Hypothek und Darlehen", "Ein Kredit", "Sparen und Einlagen", "Schulden und Bargeld"]
HALVES = [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]


def groups(result):
    return sorted(sorted(positions(cluster)) for cluster in result.clusters)


@pytest.fixture(scope="module")
def model2vec(tmp_path_factory):
    """A folder in Model2Vec's format, with a quantised vocabulary, made of half of each of WordLlama's vectors."""
    folder, package = tmp_path_factory.mktemp("model2vec"), distribution("wordllama")
    shutil.copy(
        package.locate_file("wordllama/tokenizers/l2_supercat_tokenizer_config.json"), folder / "tokenizer.json"
    )
    table = load_file(package.locate_file("wordllama/weights/l2_supercat_256.safetensors"))["embedding.weight"]
    tensors = {
        "embeddings": np.ascontiguousarray(table[::-1, :128]),
        "mapping": np.arange(len(table))[::-1].copy(),
        "weights": np.ones(len(table), dtype=np.float32),
    }
    save_file(tensors, folder / "model.safetensors")
    return folder


def test_static_takes_a_model2vec_folder(topics, model2vec):
    assert groups(topics.cluster(ANIMALS + MONEY, params={"model": str(model2vec)})) == HALVES


@pytest.mark.usefixtures("network")
def test_a_sentence_model_is_no_static_one(topics):
    with pytest.raises(OptionError, match="no Model2Vec model"):
        topics.cluster(ANIMALS, params={"model": "sentence-transformers/all-MiniLM-L6-v2"})


@pytest.mark.usefixtures("network")
def test_minilm_takes_a_multilingual_model_for_german(topics):
    assert groups(topics.cluster(TIERE + GELD, embedder="minilm", language="de")) == HALVES
    assert groups(topics.cluster(TIERE + GELD, language="de")) != HALVES


@pytest.mark.usefixtures("network")
def test_the_numpy_encoder_agrees_with_onnxruntime():
    ours = MiniLm(model="sentence-transformers/all-MiniLM-L6-v2", weights_file="model.safetensors")
    cosines = np.vecdot(unit_rows(ours.embed(ANIMALS + MONEY)), unit_rows(MiniLm().embed(ANIMALS + MONEY)))
    # The ONNX weights are quantised.
    assert cosines.min() > 0.97


@pytest.mark.usefixtures("network")
def test_a_text_has_one_vector_in_any_batch():
    assert MiniLm().embed(ANIMALS + MONEY)[3] == pytest.approx(MiniLm().embed(ANIMALS[3:4])[0], abs=1e-6)


def test_a_cached_model_is_loaded_without_asking_the_hub(topics, model2vec, tmp_path, monkeypatch):
    repository = tmp_path / "models--shop--vectors"
    shutil.copytree(model2vec, repository / "snapshots" / "abc")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("abc")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: pytest.fail("The hub was asked."))
    assert groups(topics.cluster(ANIMALS + MONEY, params={"model": "shop/vectors"})) == HALVES
