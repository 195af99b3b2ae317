import json
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PACKAGES = Path(find_spec("llama_cpp").origin).parent.parent


class Unbuilt:
    """A virtual environment as `make run` leaves it at first: every package but llama.cpp."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.python = folder / "bin/python"
        self.packages = folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
        self.build_folder = folder / "llama-build"
        for path in PACKAGES.iterdir():
            if not path.name.startswith("llama_cpp") and path.suffix != ".pth":
                (self.packages / path.name).symlink_to(path)
        (self.packages / "memtui.pth").write_text(str(ROOT))
        self.memtui = [self.python, "-m", "memtui"]
        self.installer = [self.python, ROOT / "install/llama.py"]

    def run(self, *arguments, **options):
        return subprocess.run([*self.memtui, *arguments], capture_output=True, text=True, **options)

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def gain_llama(self):
        (self.packages / "llama_cpp").symlink_to(PACKAGES / "llama_cpp")


@pytest.fixture
def unbuilt(world):
    return Unbuilt(world.root / "a venv")
