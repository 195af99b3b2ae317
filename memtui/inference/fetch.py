"""Getting a model. It gets its real name by one rename at the very end, so a half-made one is never used."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from memtui.errors import MemtuiError, remedy_for
from memtui.inference import integrity
from memtui.inference.catalog import JUDGE, JUDGE_LAYERS, Published
from memtui.inference.download import Progress, download


def is_whole(path: Path) -> bool:
    """Reads the whole file. One that came without a checksum gets one, so that later damage is noticed."""
    if not path.exists() or integrity.is_damaged(path, thorough=True):
        return False
    if not integrity.has_checksum(path) and os.access(path.parent, os.W_OK):
        integrity.note_checksum(path, integrity.sha256_of(path))
    return True


def pull_all(models: Sequence[Published], progress: Progress) -> None:
    """With one count of bytes for all their files, which only grows."""
    total = sum(model.rough_bytes for model in models)
    for number, model in enumerate(models):
        before = sum(earlier.rough_bytes for earlier in models[:number])
        pull(model, _as_part(progress, before, model.rough_bytes, total))


def _as_part(progress: Progress, before: int, size: int, total: int) -> Progress:
    done_by_step: Counter[str] = Counter()

    def report(doing: str, done: int, _: int) -> None:
        done_by_step[doing] = max(done_by_step[doing], done)
        progress(doing, before + min(size, done_by_step.total()), total)

    return report


def pull(model: Published, progress: Progress) -> None:
    workshop = model.path.with_name(f".{model.gguf}.partial")
    try:
        model.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(model.path.with_name(".pull.lock")):
            if not is_whole(model.path):
                workshop.mkdir(exist_ok=True)
                shutil.rmtree(workshop / ".cache", ignore_errors=True)  # an earlier version's broken-off downloads
                _make(model, workshop, progress)
            shutil.rmtree(workshop, ignore_errors=True)
    except OSError as error:
        remedy = f"{remedy_for(error)}, or set MEMTUI_MODELS to another folder."
        raise MemtuiError(f"Cannot write to {model.path.parent}: {error.strerror}. {remedy}") from error


def _make(model: Published, workshop: Path, progress: Progress) -> None:
    for name in model.files:
        download(model, name, workshop, progress)
    made = workshop / model.gguf
    if model.gguf not in model.files:
        from memtui.inference import convert

        progress("Converting to GGUF", 0, 0)
        if model is JUDGE:
            convert.judge_to_gguf(workshop, made, JUDGE_LAYERS)
        else:
            convert.bert_to_gguf(workshop, made, convert.best_weight_type())
    with made.open("rb") as file:
        os.fsync(file.fileno())
    integrity.note_checksum(model.path, integrity.sha256_of(made))
    made.replace(model.path)
