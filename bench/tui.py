"""The real app in a terminal, over 100,000 turns and 5,000 memories: its first screen, and each key's answer.

python bench/tui.py [COLUMNSxROWS]

A key is answered when its first frame has reached the terminal, and settled when its last has: a search echoes the
letter at once, and lists what it found later.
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
            draft = Memory(turn.text[:200], chance.choice(list(Kind)), project_id, Origin.SAID, turn.at, status)
            store.memories.add_evidence(store.memories.add(draft).id, turn.id, turn.text[:200])
        store.notes.set(f"declined {catalog.WRITER.gguf}", "yes")
    print(f"{turns:,} turns, {MEMORIES:,} memories")
    return project


@contextmanager
def app(scratch: Scratch, project: Path) -> Iterator[tuple[int, float]]:
    """Its terminal, and the seconds until that showed the Inbox's first proposal."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (ROWS, COLUMNS))
    env = scratch.env | {"TERM": "xterm-256color"}
    start, drawn = time.perf_counter(), b""
    with subprocess.Popen(MEMTUI, cwd=project, env=env, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            while "▶".encode() not in drawn:
                drawn += os.read(screen, 1 << 16)
            yield screen, time.perf_counter() - start
        finally:
            os.write(screen, b"\x03")
            while process.poll() is None:
                frames(screen, "")
    os.close(screen), os.close(terminal)


def frames(screen: int, key: str) -> list[float]:
    """When each came, in milliseconds. The status line changes by itself, so it does not count."""
    start, times = time.perf_counter(), list[float]()
    os.write(screen, key.encode())
    while select.select([screen], [], [], QUIET if times else 1.0)[0]:
        if set(re.findall(rb"\x1b\[(\d+);\d+H", os.read(screen, 1 << 16))) != {b"%d" % (ROWS - 1)}:
            times.append(1000 * (time.perf_counter() - start))
        elif time.perf_counter() - start > 2:
            break
    return times


def measure(scratch: Scratch, project: Path, title: str) -> None:
    starts = []
    for _ in range(5):
        with app(scratch, project) as (_, seconds):
            starts.append(seconds)
    print(f"\n{title}\n  first screen: median {statistics.median(starts):.2f} s, slowest {max(starts):.2f} s")
    every = []
    with app(scratch, project) as (screen, _):
        time.sleep(2)
        frames(screen, "")
        for name, keys in JOURNEYS.items():
            keyed = [times for key in keys if (times := frames(screen, key))]
            every += keyed
            report(name, keyed)
    report(f"all {len(every)} keys", every)


def report(name: str, keyed: list[list[float]]) -> None:
    answered, settled = (statistics.quantiles([each[n] for each in keyed], n=20, method="inclusive") for n in (0, -1))
    print(f"  {name:22} answered: median {answered[9]:3.0f}, p95 {answered[18]:3.0f} ms;", end=" ")
    print(f"settled: median {settled[9]:3.0f}, p95 {settled[18]:3.0f} ms")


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
