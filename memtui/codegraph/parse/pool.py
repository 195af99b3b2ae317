"""Parsing many files in child processes. A child whose parent is gone dies at its next answer."""

import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from itertools import zip_longest
from pathlib import Path

import msgspec

from memtui.codegraph.parse.messages import CPU_SECONDS_FOR_A_FILE, Parsed, Request, receive, send
from memtui.errors import MemtuiError

_FILES_WORTH_A_CHILD = 40
_PIPE_BYTES = 2**19  # room to work ahead while the indexer writes
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGFPE)


def parse_files(root: Path, requests: Sequence[Request], children: int) -> Generator[Parsed, None, None]:
    count = max(1, min(children, len(requests) // _FILES_WORTH_A_CHILD))
    with ExitStack() as stack:
        streams = [stack.enter_context(closing(_stream(root, deque(requests[n::count])))) for n in range(count)]
        for answers in zip_longest(*streams):
            yield from filter(None, answers)


def _stream(root: Path, waiting: deque[Request]) -> Generator[Parsed, None, None]:
    # -P: a `memtui` folder in the user's project must not be imported in place of this one.
    command = [sys.executable, "-P", "-m", f"{__package__}.child", str(root)]
    while waiting:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pipesize=_PIPE_BYTES) as child:
            assert child.stdin
            assert child.stdout
            try:
                send(child.stdin, list(waiting))
                while waiting and (message := receive(child.stdout)):
                    waiting.popleft()
                    yield msgspec.msgpack.decode(message, type=Parsed)
                if waiting:
                    yield Parsed(waiting.popleft().path, skipped=_cause_of_death(child.wait()))
            finally:
                child.kill()


def _cause_of_death(code: int) -> str:
    if code == -signal.SIGPROF:
        return f"took the parser more than {CPU_SECONDS_FOR_A_FILE} seconds"
    if -code in _CRASHES:
        return "crashed the parser"
    raise MemtuiError(f"The parser stopped with status {code}. Try again; if it repeats, reinstall memtui.")
