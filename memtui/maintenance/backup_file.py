"""A backup's form: a tar of the store and the settings, in Zstandard with its checksum, and optionally in age."""

import io
import shutil
import tarfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, BinaryIO, Literal

from memtui.errors import MemtuiError
from memtui.store.maintenance import database_file

Form = Literal["backup", "encrypted", "sqlite"]

_VERSION = 1
_MARK, _PROFILE, _STORE, _SETTINGS = "memtui-backup", "profile", "memtui.db", "settings.toml"
_LARGEST_SETTINGS = 2**20
_CHUNK = 2**20
_OPENINGS: dict[bytes, Form] = {b"age-encryption.org/": "encrypted", b"SQLite format 3\0": "sqlite"}


@dataclass(frozen=True)
class Unpacked:
    store: Path
    settings: bytes | None
    profile: str = ""  # that it was made of, if it says


def form_of(path: Path) -> Form | None:
    """By its first bytes. An encrypted or SQLite file may still turn out to be another program's."""
    import zstandard

    if not path.is_file():
        return None
    with path.open("rb") as file:
        opening = file.read(32)
        file.seek(0)
        try:
            name = zstandard.ZstdDecompressor().stream_reader(file).read(len(_MARK) + 1)
        except zstandard.ZstdError:
            return next((form for start, form in _OPENINGS.items() if opening.startswith(start)), None)
    return "backup" if name == f"{_MARK}\0".encode() else None


def profile_of(path: Path) -> str:
    """Of a backup that is not encrypted; "" if it does not say."""
    import zstandard

    with suppress(zstandard.ZstdError, tarfile.TarError), zstandard.open(path, "rb") as stream:
        tar = tarfile.open(fileobj=stream, mode="r|")  # noqa: SIM115  it holds only `stream`
        for entry in islice(tar, 2):
            if entry.name == _PROFILE and entry.isfile() and (contents := tar.extractfile(entry)):
                return contents.read(64).decode(errors="replace").strip()
    return ""


def pack(store: Path, settings: bytes | None, file: IO[bytes], profile: str) -> None:
    import zstandard

    with (
        zstandard.ZstdCompressor(write_checksum=True).stream_writer(file, closefd=False) as packed,
        tarfile.open(fileobj=packed, mode="w|", bufsize=_CHUNK, format=tarfile.GNU_FORMAT) as tar,
    ):
        made = store.stat()

        def add(name: str, size: int, contents: BinaryIO) -> None:
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = size, 0o600, int(made.st_mtime)
            tar.addfile(entry, contents)

        lines = {_MARK: f"{_VERSION}\n".encode(), _PROFILE: f"{profile}\n".encode()}
        for name, data in (*lines.items(), (_SETTINGS, settings)):
            if data is not None:
                add(name, len(data), io.BytesIO(data))
        with store.open("rb") as contents:
            add(_STORE, made.st_size, contents)


def unpack(path: Path, folder: Path) -> Unpacked | None:
    """None if it is damaged or cut short. No name in the archive is ever used as a path."""
    import zstandard

    store, settings = folder / _STORE, None
    try:
        with zstandard.open(path, "rb") as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for entry in tar:
                if not entry.isfile() or not (contents := tar.extractfile(entry)):
                    return None
                if entry.name == _MARK and contents.read(32) != f"{_VERSION}\n".encode():
                    raise MemtuiError("That backup was written by a newer memtui. Upgrade memtui to restore it.")
                if entry.name == _SETTINGS:
                    settings = contents.read(_LARGEST_SETTINGS)
                if entry.name == _STORE:
                    database_file.need_room(folder, entry.size)
                    with store.open("wb") as file:
                        shutil.copyfileobj(contents, file, _CHUNK)
            while stream.read(_CHUNK):  # the checksum comes last
                pass
    except (zstandard.ZstdError, tarfile.TarError):
        return None
    return Unpacked(store, settings, profile_of(path)) if store.exists() else None
