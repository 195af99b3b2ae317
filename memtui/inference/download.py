"""Downloading one file from the model hub: resumed where it broke off, and checked against its SHA-256.

The hub's client gives the address, the hash and an HTTP session that follows the proxy settings. Its own downloader
starts from nothing after an interruption, so the transfer is done here.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.inference import integrity
from memtui.inference.catalog import Published
from memtui.text import one_line

Progress = Callable[[str, int, int], None]  # what is being done; bytes so far; bytes in all, or 0

_TIMEOUT_SECONDS = 60
_REPORT_BYTES = 2**20


class _BrokenOffError(Exception):
    """The network or the hub failed, as against the disk."""


def download(model: Published, name: str, folder: Path, progress: Progress) -> None:
    """Make `folder / name` the published file."""
    target, sha256 = folder / name, model.files[name]
    if sha256 and target.exists() and integrity.sha256_of(target) == sha256:
        return
    copy_it = f"copy {model.gguf} from another machine into {model.path.parent}"
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise MemtuiError(f"HF_HUB_OFFLINE is set, so {model.repository} is not downloaded. Unset it, or {copy_it}.")
    try:
        url, size, hub_sha256 = _look_up(model, name, folder)
        sha256 = sha256 or hub_sha256
        if not sha256:
            raise MemtuiError(f"The hub gives no SHA-256 for {name}, so it cannot be checked. Instead, {copy_it}.")
        part = folder / f"{sha256}.part"
        for outdated in set(folder.glob("*.part")) - {part}:
            if outdated.stem not in model.files.values():
                outdated.unlink()
        _transfer(url, part, size, lambda done: progress(f"Downloading {name}", done, size))
    except _BrokenOffError as error:
        cause = one_line(str(error).strip().partition("\n")[0], 100).rstrip(".")
        remedy = f"Check the network and the proxy settings, and run it again to carry on; or {copy_it}."
        raise MemtuiError(f"Cannot download {model.repository} ({cause}). {remedy}") from error
    progress(f"Checking {name}", 0, 0)
    if integrity.sha256_of(part) != sha256:
        part.unlink()
        raise MemtuiError(f"{name} from {model.repository} is not the expected file. Run `memtui models pull` again.")
    part.replace(target)


def _look_up(model: Published, name: str, folder: Path) -> tuple[str, int, str]:
    """The file's address, its size or 0, and its SHA-256 or ""."""
    # The hub's client would otherwise keep caches in the home folder, and report usage.
    os.environ.setdefault("HF_HOME", str(folder / ".hub"))
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(model.repository, name, revision=model.revision)
    try:
        found = get_hf_file_metadata(url, token=False, timeout=_TIMEOUT_SECONDS)
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        raise _BrokenOffError(str(error) or type(error).__name__) from error
    etag = found.etag or ""
    return url, found.size or 0, etag if re.fullmatch(r"[0-9a-f]{64}", etag) else ""


def _transfer(url: str, part: Path, size: int, report: Callable[[int], None]) -> None:
    """Complete `part`. A connection that drops is made again for as long as each one gets further."""
    part.touch()
    while (before := part.stat().st_size) < size or not size:
        try:
            _append(url, part, before if size else 0, report)
            if not size or part.stat().st_size >= size:
                return
            failure = "the connection closed early"
        except Exception as error:
            if isinstance(error, OSError) and error.errno:  # the disk's: the HTTP client wraps the network's
                raise
            failure = str(error) or type(error).__name__
        if part.stat().st_size <= before:
            raise _BrokenOffError(failure)


def _append(url: str, part: Path, start: int, report: Callable[[int], None]) -> None:
    from huggingface_hub import get_session

    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as answer:
        answer.raise_for_status()
        is_continued = answer.status_code == 206  # a mirror may ignore the range, and send the whole file
        with part.open("ab" if is_continued else "wb") as file:
            reported = 0
            for chunk in answer.iter_bytes():
                file.write(chunk)
                if file.tell() - reported >= _REPORT_BYTES:
                    reported = file.tell()
                    report(reported)
            report(file.tell())
