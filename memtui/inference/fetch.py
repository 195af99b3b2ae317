"""Downloading a model. It gets its real name by one rename at the very end, so a half-made one is never used."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from memtui.errors import MemtuiError
from memtui.inference.catalog import Published
from memtui.text import one_line

Progress = Callable[[str, int, int], None]  # what is being done; bytes so far; bytes in all, or 0


def is_whole(path: Path) -> bool:
    """Whether `path` is a GGUF file of the size that it had when it was pulled, if that was noted."""
    try:
        with path.open("rb") as file:
            magic = file.read(4)
        noted = _size_note(path)
        return magic == b"GGUF" and (not noted.exists() or noted.read_text().strip() == str(path.stat().st_size))
    except OSError:
        return False


def pull(model: Published, progress: Progress) -> None:
    if is_whole(model.path):
        return
    workshop = model.path.with_name(f".{model.gguf}.partial")
    try:
        workshop.mkdir(parents=True, exist_ok=True)
        with FileLock(model.path.with_name(".pull.lock")):
            if not is_whole(model.path):
                _make(model, workshop, progress)
            shutil.rmtree(workshop, ignore_errors=True)
    except OSError as error:
        remedy = "Mend that, or set MEMTUI_MODELS to another folder."
        raise MemtuiError(f"Cannot write to {model.path.parent}: {error.strerror}. {remedy}") from error


def _make(model: Published, workshop: Path, progress: Progress) -> None:
    for name, sha256 in model.files.items():
        _download(model, name, workshop, progress)
        with (workshop / name).open("rb") as file:
            intact = not sha256 or hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not intact:
            shutil.rmtree(workshop)
            raise MemtuiError(
                f"{name} from {model.repository} is not the expected file. Run `memtui models pull` again."
            )
    made = workshop / model.gguf
    if model.gguf not in model.files:
        from memtui.inference import convert

        progress("Converting to GGUF", 0, 0)
        convert.bert_to_gguf(workshop, made, convert.best_weight_type())
    with made.open("rb") as file:
        os.fsync(file.fileno())
    _size_note(model.path).write_text(f"{made.stat().st_size}\n")
    made.replace(model.path)


def _download(model: Published, name: str, workshop: Path, progress: Progress) -> None:
    # The hub's client would otherwise keep caches in the home folder, and report usage.
    os.environ.setdefault("HF_HOME", str(workshop / ".hub"))
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(f"Downloading {name}", int(self.n), int(self.total or 0))

    try:
        hf_hub_download(
            model.repository, name, revision=model.revision, local_dir=workshop, token=False, tqdm_class=Meter
        )
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = one_line(str(error).strip().partition("\n")[0], 100).rstrip(".") or type(error).__name__
        remedy = f"Check the network, or copy {model.gguf} from another machine into {model.path.parent}."
        raise MemtuiError(f"Cannot download {model.repository} ({cause}). {remedy}") from error


def _size_note(path: Path) -> Path:
    return path.with_name(f"{path.name}.size")
