"""The process that parses. tree-sitter can crash or spin on a bad file, and then takes only this one with it."""

import gc
import signal
import sys
from pathlib import Path

import msgspec

from memtui import files
from memtui.codegraph.languages import MANIFEST, Language, language_of
from memtui.codegraph.parse.extract import extract
from memtui.codegraph.parse.messages import CPU_SECONDS_FOR_A_FILE, LARGEST_FILE, Parsed, Request, receive, send
from memtui.store.tables import digest

_LONG_LINE = 1_000


def parse_file(root: Path, request: Request) -> Parsed:
    path, language = request.path, language_of(request.path)
    try:
        with (root / path).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        return Parsed(path, skipped=f"unreadable: {error.strerror}")
    if len(data) > LARGEST_FILE:
        return Parsed(path, skipped=f"larger than {LARGEST_FILE / 1e6:g} MB")
    if "\0" in (source := files.decode(data)):
        return Parsed(path, skipped="binary")
    if (found := digest(source)) == request.digest:
        return Parsed(path, found)
    if language != MANIFEST and _is_minified(path, source):
        return Parsed(path, skipped="minified")
    try:
        if language == MANIFEST:
            from memtui.codegraph.parse.manifests import read_manifest

            facts = read_manifest(path, source)
        else:
            facts = extract(path, Language(language), source.encode())
        return Parsed(path, found, msgspec.msgpack.encode(facts))
    except RecursionError:
        return Parsed(path, skipped="nested too deeply")
    except Exception as error:  # whatever one file does, the others are indexed
        is_invalid = language == MANIFEST and isinstance(error, ValueError)
        return Parsed(path, skipped=f"not valid: {error}" if is_invalid else f"not understood: {error!r}")


def _is_minified(path: str, source: str) -> bool:
    """One long table does not make it so: most of the text must be in long lines."""
    in_long_lines = sum(size for size in map(len, source.split("\n")) if size > _LONG_LINE)
    return ".min." in path.rpartition("/")[2] or in_long_lines > 0.8 * len(source)


def main() -> None:
    # Each of these ends the process at once, even inside the parser.
    for number in signal.SIGPIPE, signal.SIGINT, signal.SIGPROF:
        signal.signal(number, signal.SIG_DFL)
    gc.set_threshold(50_000)
    if message := receive(sys.stdin.buffer):
        for request in msgspec.msgpack.decode(message, type=list[Request]):
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_A_FILE)
            send(sys.stdout.buffer, parse_file(Path(sys.argv[1]), request))


if __name__ == "__main__":
    main()
