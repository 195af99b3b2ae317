import functools
import http.server
import json
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

from memtui.config import ModelSettings
from memtui.inference import catalog, fetch
from memtui.inference.models import Models
from memtui.recall.memories import RELEVANCE
from tests.support.world import MEMTUI

PUBLISHED = json.loads(Path(__file__).with_name("published_vectors.json").read_text())["vectors"]


def test_the_converted_model_gives_the_publishers_vectors(models):
    ours = models.embedder().embed(list(PUBLISHED))
    assert (np.sum(ours * np.array(list(PUBLISHED.values())), axis=1) > 0.999).all()


def test_a_vector_does_not_depend_on_its_neighbours_in_a_batch(models):
    texts = ["run the tests", "", "a \udc80 lone surrogate", "[SEP] [CLS]", "x" * 100_000]
    together = models.embedder().embed(texts)
    for text, vector in zip(texts, together, strict=True):
        assert models.embedder().embed([text])[0] @ vector > 0.999


@pytest.fixture
def hub(monkeypatch):
    """A local stand-in for the hub, whose every file has the wrong contents."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for name, value in {
                "X-Repo-Commit": catalog.EMBEDDER.revision,
                "ETag": '"e"',
                "Content-Length": "4",
            }.items():
                self.send_header(name, value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"torn")

        log_message = functools.partialmethod(lambda *_: None)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_a_damaged_download_leaves_no_model_and_nothing_in_the_home_folder(world, hub):
    done = subprocess.run([*MEMTUI, "models", "pull"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "is not the expected file" in done.stderr
    assert not catalog.EMBEDDER.path.exists()
    assert not list(world.home.iterdir())


def test_with_no_network_pull_says_what_to_do(world, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = subprocess.run([*MEMTUI, "models", "pull"], capture_output=True, text=True)
    assert "from another machine" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_copied_model_needs_no_download_and_a_cut_one_is_noticed(world, pulled_models, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    target = catalog.EMBEDDER.path
    target.parent.mkdir()
    for path in pulled_models.glob(f"{target.name}*"):
        shutil.copy(path, target.parent)
    assert world.json("models", "pull")[0]["path"] == str(target)
    target.write_bytes(target.read_bytes()[:1000])
    assert not fetch.is_whole(target)
    assert "cannot be loaded" in world.error("models", "check")


def test_dropping_an_embedder_frees_its_adapter_and_model_at_once_and_in_order(models):
    encoder = Models(ModelSettings()).embedder(RELEVANCE)
    llama = encoder._llama
    del encoder
    assert llama._model.model is None
