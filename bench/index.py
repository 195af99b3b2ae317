"""How long indexing takes beside `ast.parse`, and how much memory it needs.

python bench/index.py FOLDER    indexes a copy of a folder of Python code, in a scratch home
"""

import ast
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median


def parse_all(modules: list[Path]) -> float:
    start = time.perf_counter()
    for module in modules:
        ast.parse(module.read_bytes())
    return time.perf_counter() - start


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(source, f"{scratch}/home/project", ignore=shutil.ignore_patterns(".git")))
        env = {
            "PATH": os.environ["PATH"],
            "HOME": f"{scratch}/home",
            "MEMTUI_HOME": f"{scratch}/data",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        subprocess.run(["git", "init", "-q"], cwd=project, env=env, check=True)
        modules = sorted(project.rglob("*.py"), key=lambda module: module.stat().st_size)

        def index() -> float:
            start = time.perf_counter()
            command = [sys.executable, "-P", "-m", "memtui", "code", "index"]
            subprocess.run(command, cwd=project, env=env, check=True, stdout=subprocess.DEVNULL)
            return time.perf_counter() - start

        def edit(module: Path) -> float:
            module.write_bytes(module.read_bytes() + b"\n\ndef added(): ...\n")
            return index()

        # First, while this process is small: a child starts with its parent's peak memory.
        times = {"first index": index()}
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        times["nothing changed"] = index()
        times["a file of median size edited"] = edit(modules[len(modules) // 2])
        times["the largest file edited"] = edit(modules[-1])
        floor = median(parse_all(modules) for _ in range(3))
        stored = sum(file.stat().st_size for file in Path(scratch, "data").iterdir()) / 2**20
        print(f"{len(modules):,} modules; ast.parse {floor:.2f} s; peak {peak:.0f} MB; store {stored:.0f} MB")
        for name, seconds in times.items():
            print(f"{name:30} {seconds:5.2f} s  {seconds / floor:4.2f} x")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
