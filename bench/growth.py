"""What one change costs in a store of the usual size, and of ten times that: python bench/growth.py [MEMORIES]"""

import itertools
import json
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from idle import cpu_seconds
from scratch import MEMTUI, Scratch, Session

CALLS_PER_MEMORY = 8

_VERBS = "Check Trace Queue Freeze Split Rotate Notify Throttle Export Purge Lock Replay Merge Tag Review Mirror Expire"
_THINGS = "loans grades leases permits parcels claims tariffs rosters scans drafts bids quotas badges menus pins"
_PLACES = "billing intake search reports sandbox archive gateway portal kiosk ledger mailer console backups imports api"
_TIMES = ("daily", "on release")


def rules(count: int) -> list[str]:
    parts = itertools.product(_VERBS.split(), _THINGS.split(), _PLACES.split(), _TIMES)
    every = [f"{verb} {thing} in {place} {when}." for verb, thing, place, when in parts]
    return random.Random(1).sample(every, count)


def longest_lock(scratch: Scratch, project: Path, *arguments: str) -> float:
    """The most CPU time that the command spent while it kept others from writing."""
    longest, free_at = 0.0, 0.0
    quiet = subprocess.DEVNULL
    with (
        subprocess.Popen([*MEMTUI, *arguments], cwd=project, env=scratch.env, stdout=quiet, stderr=quiet) as process,
        closing(sqlite3.connect(scratch.data / "memtui.db", timeout=0, isolation_level=None)) as db,
    ):
        while process.poll() is None:
            now = cpu_seconds(process.pid)
            try:
                db.executescript("BEGIN IMMEDIATE; ROLLBACK")
                free_at = now
            except sqlite3.OperationalError:
                longest = max(longest, now - free_at)
            time.sleep(0.01)
    return longest


def measure(count: int, *, compare: bool) -> None:
    with Scratch() as scratch:
        project = scratch.project("shop")

        def show(what: str, *arguments: str) -> None:
            cost = scratch.cost(*arguments, cwd=project)
            print(f"{count:,} memories, {what}: {cost.cpu_seconds:.1f} CPU seconds, {cost.megabytes:.0f} MB")

        def show_lock(what: str, *arguments: str) -> None:
            held = longest_lock(scratch, project, *arguments)
            print(f"{count:,} memories, {what}: write lock held for {held:.2f} CPU seconds")

        pack = scratch.root / "many.mempack"
        entries = "".join(f"[[memory]]\ntext = {json.dumps(text)}\n" for text in rules(count))
        pack.write_text(f"memtui-pack = 1\n{entries}[end]\n")
        scratch.run("list", cwd=project)
        show_lock("import", "import", str(pack))
        show("add before a sync", "add", "Amounts are integer cents.")
        show_lock("approve all", "approve", *map(str, range(1, count + 1)), "--keep-both")
        show_lock("undo that", "undo")
        scratch.run("approve", *map(str, range(1, count + 1)), "--keep-both")
        if not compare:  # comparing each of thousands with its neighbours takes minutes
            with closing(sqlite3.connect(scratch.data / "memtui.db", isolation_level=None)) as db:
                db.execute("UPDATE tasks SET state = 'empty' WHERE job = 'relate'")
        show("first sync" if compare else "first sync, without comparing them", "sync")
        show("add", "add", "Dates are ISO 8601.")
        scratch.run("archive", "1")
        show("sync after one change", "sync")

        session = Session(random.Random(1), project)
        session.add("user", "look at the billing service")
        for number in range(count * CALLS_PER_MEMORY):
            session.use_tool(f"case{number}.py", "ok")
        session.save(scratch.home)
        scratch.run("sync")
        session.use_tool("last.py", "ok")
        session.save(scratch.home)
        show(f"sync after one more of {count * CALLS_PER_MEMORY:,} calls", "sync")


if __name__ == "__main__":
    usual = int(sys.argv[1]) if sys.argv[1:] else 500
    measure(usual, compare=True)
    measure(10 * usual, compare=False)
