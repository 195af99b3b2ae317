"""Prints memtui's dependencies, without llama.cpp: the one that has to be compiled."""

import tomllib
from pathlib import Path

with (Path(__file__).parent.parent / "pyproject.toml").open("rb") as file:
    for requirement in tomllib.load(file)["project"]["dependencies"]:
        if not requirement.startswith("llama-cpp-python"):
            print(requirement)
