"""The real installer and pip, on a small package in place of llama-cpp-python."""

import shutil
import subprocess
from pathlib import Path

import pytest

from install import llama
from tests.support.world import wait_until

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


@pytest.fixture
def index(world, monkeypatch):
    """The only place that pip looks in."""
    version = llama.pinned_version()
    source = world.root / f"{llama.PACKAGE}-{version}"
    source.mkdir()
    shutil.copy(Path(__file__).with_name("backend.py"), source)
    (source / "pyproject.toml").write_text(PYPROJECT)
    (source / "NAME").write_text(source.name)
    (source / "PKG-INFO").write_text(f"Metadata-Version: 2.1\nName: {llama.PACKAGE}\nVersion: {version}\n")
    shutil.make_archive(world.root / "index" / source.name, "gztar", world.root, source.name)
    monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(world.root / "index"))
    return world.root / "index"


def install(unbuilt, *options):
    return subprocess.run([*unbuilt.installer, *options], capture_output=True, text=True)


def is_half_built(unbuilt):
    state = unbuilt.build_folder / "state.json"
    return state.exists() and '"percent": 51' in state.read_text()


def test_a_build_behind_the_app_shows_its_progress_and_is_not_started_twice(world, unbuilt, index):
    (world.home / "hold").touch()
    try:
        assert [install(unbuilt, "--background").returncode for _ in range(2)] == [0, 0]
        wait_until(lambda: is_half_built(unbuilt))
        assert "Compiling llama.cpp (51%)" in unbuilt.run("status").stdout
    finally:
        (world.home / "hold").unlink()
    assert install(unbuilt).returncode == 0  # as `make test` does, it waits for that build
    assert unbuilt.status()["build"] is None
    assert (world.home / "compiled").read_text() == "abcd"
    assert sorted(path.name for path in unbuilt.build_folder.iterdir()) == ["build.log", "lock"]


def test_an_interrupted_build_says_so_and_carries_on_where_it_stopped(world, unbuilt, index):
    (world.home / "hold").touch()
    with subprocess.Popen(unbuilt.installer, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as first:
        wait_until(lambda: is_half_built(unbuilt))
        first.terminate()
        assert "Interrupted" in first.stderr.read()
    assert "was interrupted. Run `make run` again" in unbuilt.status()["build"]["problem"]
    (world.home / "hold").unlink()
    shutil.rmtree(index)  # nothing is downloaded again
    second = install(unbuilt)
    percents = [int(line.split()[-1].rstrip("%")) for line in second.stdout.splitlines() if line.endswith("%")]
    assert percents == [51, 74, 98, 98]
    assert (world.home / "compiled").read_text() == "abcd"
    assert unbuilt.status()["build"] is None


def test_a_failed_build_gives_the_compilers_error_and_can_be_tried_again(world, unbuilt, index, monkeypatch):
    monkeypatch.setenv("FAIL_WITH", "ggml.c:7:1: error: unknown type name 'bool'")
    failed = install(unbuilt)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "unknown type name 'bool'" in failed.stderr
    assert "unknown type name 'bool'" in unbuilt.run("doctor").stdout
    monkeypatch.delenv("FAIL_WITH")
    assert install(unbuilt).returncode == 0
    assert (world.home / "compiled").read_text() == "abcd"


def test_a_build_that_cannot_download_says_so(unbuilt, index):
    shutil.rmtree(index)
    assert "pip could not download it" in install(unbuilt).stderr


@pytest.mark.parametrize(
    ("log", "remedy"),
    [
        ("CMake Error at CMakeLists.txt:3 (project):\n  No CMAKE_CXX_COMPILER could be found.", "build-essential"),
        ("c++: fatal error: Killed signal terminated program cc1plus", "CMAKE_BUILD_PARALLEL_LEVEL=1"),
        ("fatal error: error writing to /tmp/cc1.s: No space left on device", "the disk is full"),
        ("[1/9] cc -Werror=return-type -c error.c\nx.c:1: error: no such header\nERROR: Failed", "no such header"),
        (
            "ERROR: pip's dependency resolver does not…\nCMake Error at x:1 (message):\n  No CUDA\nERROR: Failed",
            "No CUDA",
        ),
    ],
)
def test_a_common_failure_gets_its_remedy(log, remedy):
    assert remedy in llama.explain(log)
