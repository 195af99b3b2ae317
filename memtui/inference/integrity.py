"""Noticing a model file that has changed since it was pulled. llama.cpp would load it and give nonsense."""

import hashlib
from contextlib import suppress
from pathlib import Path

from memtui import files
from memtui.core import locations
from memtui.errors import MemtuiError

_verdicts: dict[Path, str] = {}  # in place of the file on disk, where the folder is read-only


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def note_checksum(path: Path, sha256: str) -> None:
    """Beside the model, in the form that `sha256sum --check` reads."""
    files.write_atomically(_beside(path, "sha256"), f"{sha256}  {path.name}\n".encode())


def has_checksum(path: Path) -> bool:
    return bool(_read(path, "sha256"))


def models() -> list[Path]:
    return sorted(Path(locations.models()).glob("*.gguf"))


def is_ready(path: Path) -> bool:
    return path.exists() and not is_damaged(path)


def is_damaged(path: Path, *, thorough: bool = False) -> bool:
    """The file is hashed again only if its size or time has changed, or with `thorough`."""
    try:
        facts, expected = path.stat(), _read(path, "sha256").partition(" ")[0]
        if not expected:  # it was copied here, or pulled by a version that noted only its size
            with path.open("rb") as file:
                return file.read(4) != b"GGUF" or _read(path, "size") not in ("", str(facts.st_size))
        stamp = f"{expected} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
        last_stamp, _, verdict = (_verdicts.get(path) or _read(path, "checked")).rpartition(" ")
        if thorough or last_stamp != stamp:
            verdict = "whole" if sha256_of(path) == expected else "damaged"
            _verdicts[path] = f"{stamp} {verdict}"
            with suppress(MemtuiError):
                files.write_atomically(_beside(path, "checked"), _verdicts[path].encode())
        return verdict == "damaged"
    except FileNotFoundError:
        return False
    except OSError:
        return True


def refuse_damaged(path: Path) -> None:
    if is_damaged(path):
        raise MemtuiError(f"The model {path} is damaged. Run `memtui models pull` to get it again.")


def _read(path: Path, ending: str) -> str:
    try:
        return _beside(path, ending).read_text(errors="replace").strip()
    except FileNotFoundError:
        return ""


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.name}.{ending}")
