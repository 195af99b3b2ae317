import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import hypothesis
import keyring
import pytest

from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.store import Store
from tests.support.keyring import MemoryKeyring
from tests.support.world import World

CACHE = Path(__file__).parent.parent / ".cache"
OUTER_ENVIRONMENT = dict(os.environ)
KEPT_VARIABLES = ("PATH", "PYTEST_CURRENT_TEST", "LD_LIBRARY_PATH")

hypothesis.settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture, hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def world(monkeypatch):
    """A scratch home. Nothing of the real one, of any agent's settings or of the real keyring reaches a test."""
    root = Path(tempfile.mkdtemp(prefix="mt")).resolve()  # short, for the socket's sake
    for name in os.environ.keys() - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    for name, value in {
        "HOME": root / "home",
        "MEMTUI_HOME": root / "data",
        "MEMTUI_MODELS": root / "models",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "GIT_CONFIG_NOSYSTEM": "1",
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
    }.items():
        monkeypatch.setenv(name, str(value))
    keyring.set_keyring(MemoryKeyring())
    (root / "home").mkdir()
    monkeypatch.chdir(root / "home")
    yield World(root)
    shutil.rmtree(root, ignore_errors=True)


@pytest.fixture
def store(world):
    with Store() as opened:
        yield opened


@pytest.fixture
def shop(world):
    """A git repository."""
    return world.project("shop")


@pytest.fixture(scope="session")
def download():
    """Runs Python with the caller's proxy and certificate settings, for the two downloads that the tests need."""

    def run(*arguments):
        with tempfile.TemporaryDirectory() as scratch:
            network = {
                name: value
                for name, value in OUTER_ENVIRONMENT.items()
                if name.upper().startswith(("HF_HUB_", "HF_ENDPOINT", "SSL_"))
                or name.upper().endswith(("_PROXY", "_CA_BUNDLE"))
            }
            own = {"HOME": scratch, "MEMTUI_HOME": scratch, "MEMTUI_MODELS": str(CACHE / "models")}
            subprocess.run([sys.executable, *arguments], env=network | own, cwd=CACHE.parent, check=True)

    return run


@pytest.fixture(scope="session")
def pulled_models(download):
    download("-m", "memtui", "models", "pull")
    return CACHE / "models"


@pytest.fixture(scope="session")
def _loaded_models():
    return Models(ModelSettings())


@pytest.fixture
def models(world, pulled_models, _loaded_models, monkeypatch):
    """The real embedder, for this process and for the commands that it runs."""
    monkeypatch.setenv("MEMTUI_MODELS", str(pulled_models))
    return _loaded_models


@pytest.fixture(scope="session")
def small_writer(download, pulled_models):
    path = pulled_models / "SmolLM2-135M-Instruct.gguf"
    if not path.exists():
        download("-m", "tests.support.small_writer", str(path))
    return path
