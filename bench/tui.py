"""The real app in a terminal, over 100,000 turns and 5,000 memories: its first screen, and each key's answer.

python bench/tui.py [COLUMNSxROWS]

A key is answered when its first frame has reached the terminal, and settled when its last has: a search echoes the
letter at once, and lists what it found later. On a busy machine only the CPU time means much.
"""

import os
import pty
import random
import re
import select
import statistics
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scratch import MEMTUI, Scratch

from memtui.inference import catalog
from memtui.records import Kind, Memory, Origin, Status
from memtui.sources.projects import project_at
from memtui.store import Store

TURNS, MEMORIES, WAITING = 100_000, 5_000, 500
COLUMNS, ROWS = map(int, (sys.argv[1:] or ["80x24"])[0].split("x"))
QUIET = 0.15  # seconds with no drawing, after which a key's answer is complete
ESCAPE = "\x1b[27u"  # as modern terminals send it: after a lone ESC, any program must wait for more

JOURNEYS = {
    "review": "1" + "jjjakjrjau" * 4,
    "browse 4,500 memories": "2" + "jjjjGkkkg" * 3 + "KuKusu",
    "search them": [*"/test the api", ESCAPE] * 2,
    "browse sessions": "3" + "j" * 25,
    "search all turns": [*"/failing test", ESCAPE] * 2,
    "switch tabs": "456" + "123456" * 3,
    "switch lists": "2]]]]3]]4]]5]]6]]]]]",
}


def fill(scratch: Scratch) -> Path:
    """All in one project, which is the worst case. The sidecar is left with every turn to work on."""
    [project] = scratch.write_history(400, projects=1)
    scratch.run("sync", "--logs-only")
    chance = random.Random(1)
    with Store(scratch.data / "memtui.db") as store, store.transaction():
        project_id, turns = project_at(store, project).id, store.turns.last_id()
        assert turns >= TURNS, turns
        said = [turn for turn in store.turns.many(range(1, turns + 1)) if turn.role.is_human]
        for number, turn in enumerate(chance.sample(said, MEMORIES)):
            status = Status.PENDING if number < WAITING else Status.APPROVED
            # Not SAID: the sidecar would judge these made-up proposals anew, and hide them.
            draft = Memory(turn.text[:200], chance.choice(list(Kind)), project_id, Origin.IMPORTED, turn.at, status)
            store.memories.add_evidence(store.memories.add(draft).id, turn.id, turn.text[:200])
        store.notes.set(f"declined {catalog.WRITER.gguf}", "yes")
    print(f"{turns:,} turns, {MEMORIES:,} memories")
    return project


class Answer(NamedTuple):
    """Milliseconds after a key."""

    first_frame: float
    last_frame: float
    cpu: float  # of the app's main thread, until the first frame was read; 0 except on Linux


class Terminal(NamedTuple):
    screen: int
    pid: int
    first_screen: float  # seconds until it showed the Inbox's first proposal


@contextmanager
def app(scratch: Scratch, project: Path) -> Iterator[Terminal]:
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (ROWS, COLUMNS))
    env = scratch.env | {"TERM": "xterm-256color"}
    start, drawn = time.perf_counter(), b""
    with subprocess.Popen(MEMTUI, cwd=project, env=env, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            while "▶".encode() not in drawn:
                assert time.perf_counter() - start < 60, "The Inbox shows no proposal."
                if select.select([screen], [], [], 1)[0]:
                    drawn += os.read(screen, 1 << 16)
            yield Terminal(screen, process.pid, time.perf_counter() - start)
        finally:
            os.write(screen, b"\x03")
            while process.poll() is None:
                if select.select([screen], [], [], 0.1)[0]:
                    os.read(screen, 1 << 16)
    os.close(screen), os.close(terminal)


def cpu_milliseconds(pid: int) -> float:
    stats = Path(f"/proc/{pid}/schedstat")
    return int(stats.read_text().split()[0]) / 1e6 if stats.exists() else 0


def press(terminal: Terminal, key: str) -> Answer | None:
    """None if the key drew nothing. The status line changes by itself, so it does not count."""
    start, cpu_before = time.perf_counter(), cpu_milliseconds(terminal.pid)
    times, cpu = list[float](), 0.0
    os.write(terminal.screen, key.encode())
    while select.select([terminal.screen], [], [], QUIET if times else 1.0)[0]:
        if set(re.findall(rb"\x1b\[(\d+);\d+H", os.read(terminal.screen, 1 << 16))) != {b"%d" % (ROWS - 1)}:
            times.append(1000 * (time.perf_counter() - start))
            if len(times) == 1:
                cpu = cpu_milliseconds(terminal.pid) - cpu_before
        elif time.perf_counter() - start > 2:
            break
    return Answer(times[0], times[-1], cpu) if times else None


def measure(scratch: Scratch, project: Path, title: str) -> None:
    starts = []
    for _ in range(5):
        with app(scratch, project) as terminal:
            starts.append(terminal.first_screen)
    print(f"\n{title}\n  first screen: median {statistics.median(starts):.2f} s, slowest {max(starts):.2f} s")
    every = []
    with app(scratch, project) as terminal:
        time.sleep(3 + 3 * max(starts))  # while it prepares the other tabs
        press(terminal, "")
        for name, keys in JOURNEYS.items():
            answers = [answer for key in keys if (answer := press(terminal, key))]
            every += answers
            report(name, answers)
    report(f"all {len(every)} keys", every)


def report(name: str, answers: list[Answer]) -> None:
    print(f"  {name:22}", end="")
    for label, values in zip(("answered", "settled", "CPU"), zip(*answers, strict=True), strict=True):
        twentieths = statistics.quantiles(values, n=20, method="inclusive")
        print(f"  {label}: median {twentieths[9]:3.0f}, p95 {twentieths[18]:3.0f} ms", end="")
    print(flush=True)


if __name__ == "__main__":
    with Scratch() as scratch:
        project = fill(scratch)
        with subprocess.Popen([*MEMTUI, "watch"], env=scratch.env, stderr=subprocess.DEVNULL) as sidecar:
            try:
                time.sleep(5)
                measure(scratch, project, "While the models work")
                scratch.run("pause")
                measure(scratch, project, "At rest")
            finally:
                sidecar.terminate()
