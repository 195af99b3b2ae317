"""Keeping one marked block in a file that is the user's. Every byte outside the block stays as it is."""

import codecs
import re
from pathlib import Path

from memtui.errors import MemtuiError
from memtui.hook import marker

_LARGEST_FILE = 4 * 2**20
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def read(path: Path) -> bytes:
    """The file's bytes; none if it is yet to be made, or is a device or pipe."""
    try:
        if path.is_file() and path.stat().st_size > _LARGEST_FILE:
            raise MemtuiError(f"{path} is larger than 4 MB, which no agent would load. Choose another file.")
        return path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise MemtuiError(f"Cannot read {path}: {error.strerror}. Mend that or choose another path.") from error


def with_block(path: Path, block: str, *, joint: str = "\n\n", opening: str = "") -> bytes:
    """The file's contents with `block` in place of the old one, or else after `joint` at its end."""
    data = read(path)
    encoding = _ENCODINGS.get(data[:2], "latin-1")  # one character for each byte, whatever they mean
    try:
        text = data.decode(encoding, errors="surrogatepass")
    except UnicodeError as error:
        raise MemtuiError(f"{path} is not whole UTF-16 text. Save it again as UTF-8.") from error
    newline = "\r\n" if "\r\n" in text else "\n"

    def fitted(ours: str) -> str:
        ours = ours.replace("\n", newline)
        return ours.encode().decode(encoding) if encoding == "latin-1" else ours

    begins, ends = (
        list(re.finditer(rf"(?:^|(?<=\A\xef\xbb\xbf)|(?<=\A\ufeff)){m}(?=[ \t]*\r?$)", text, re.MULTILINE))
        for m in (marker.BEGIN, marker.END)
    )
    if len(begins) == len(ends) == 1 and begins[0].start() < ends[0].start():
        text = text[: begins[0].start()] + fitted(block.rstrip("\n")) + text[ends[0].end() :]
    elif begins or ends:
        raise MemtuiError(f"The memtui marks in {path} do not make one pair. Remove the stray ones and export again.")
    else:
        text += fitted((joint.removeprefix("\n" * text.endswith("\n")) if text else opening) + block)
    return text.encode(encoding, errors="surrogatepass")
