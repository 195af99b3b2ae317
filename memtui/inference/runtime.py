"""Whether llama.cpp can be used yet. `make run` opens the app first, and compiles llama.cpp behind it."""

import fcntl
import json
import sys
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from memtui.errors import MemtuiError

# `install/llama.py` works in this folder, and holds the lock for as long as it runs.
BUILD_FOLDER = Path(sys.prefix, "llama-build")
BUILD_LOCK = BUILD_FOLDER / "lock"
BUILD_STATE = BUILD_FOLDER / "state.json"

_INTERRUPTED = "The build of llama.cpp was interrupted. Run `make run` again: it carries on where it stopped."
_NOT_INSTALLED = "llama.cpp is not installed. Run `make run` in memtui's folder, or install memtui again."


@dataclass(frozen=True)
class Build:
    """A build of llama.cpp that has not finished."""

    step: str = "Starting to build"
    percent: int = 0
    problem: str = ""  # why it stopped, with the remedy; "" while it runs

    @property
    def summary(self) -> str:
        return self.problem or f"{self.step} llama.cpp ({self.percent}%). Proposals start when it is done."


def unfinished_build() -> Build | None:
    """None once llama.cpp can be imported."""
    if _is_locked():
        return _saved_build() or Build()
    if find_spec("llama_cpp"):
        return None
    build = _saved_build()
    if build is None:
        return Build(problem=_NOT_INSTALLED)
    return replace(build, problem=build.problem or _INTERRUPTED)


def is_ready() -> bool:
    return unfinished_build() is None


def refuse_unbuilt() -> None:
    if build := unfinished_build():
        raise MemtuiError(build.summary)


def _saved_build() -> Build | None:
    try:
        return Build(**json.loads(BUILD_STATE.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _is_locked() -> bool:
    try:
        with BUILD_LOCK.open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:  # nothing was ever built here
        return False
    return False
