import json
from pathlib import Path

import numpy as np
import pytest

from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.recall.memories import RELEVANCE

PUBLISHED = json.loads(Path(__file__).with_name("published_vectors.json").read_text())["vectors"]


def test_the_converted_model_gives_the_publishers_vectors(models):
    ours = models.embedder().embed(list(PUBLISHED))
    assert (np.sum(ours * np.array(list(PUBLISHED.values())), axis=1) > 0.999).all()


def test_a_vector_does_not_depend_on_its_neighbours_in_a_batch(models):
    texts = ["run the tests", "", "a \udc80 lone surrogate", "[SEP] [CLS]", "x" * 100_000]
    together = models.embedder().embed(texts)
    for text, vector in zip(texts, together, strict=True):
        assert models.embedder().embed([text])[0] @ vector > 0.999


def test_dropping_an_embedder_frees_its_adapter_and_model_at_once_and_in_order(models):
    encoder = Models(ModelSettings()).embedder(RELEVANCE)
    llama = encoder._llama
    del encoder
    assert llama._model.model is None


@pytest.mark.parametrize(("metal", "layers_on_gpu"), [(False, False), (True, True)])
def test_a_mac_uses_its_gpu_only_when_asked(models, monkeypatch, metal, layers_on_gpu):
    with monkeypatch.context() as mac:
        mac.setattr("sys.platform", "darwin")
        on_a_mac = Models(ModelSettings(metal=metal))
    assert bool(on_a_mac.embedder()._llama.model_params.n_gpu_layers) is layers_on_gpu
