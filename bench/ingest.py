"""How long logs take to become searchable: python bench/ingest.py [MEGABYTES ...]"""

import json
import sys
import time
from pathlib import Path

from scratch import Scratch


def parse_seconds(home: Path) -> float:
    """The floor: every line through `json.loads`, and nothing else."""
    start = time.process_time()
    for path in home.rglob("*.jsonl"):
        with path.open("rb") as log:
            for line in log:
                json.loads(line)
    return time.process_time() - start


def measure(megabytes: int) -> str:
    with Scratch(models=False) as scratch:
        scratch.write_history(megabytes)
        floor = parse_seconds(scratch.home)
        first, again = scratch.cost("sync", "--logs-only"), scratch.cost("sync", "--logs-only")
        stored = sum(path.stat().st_size for path in scratch.data.iterdir()) / 1e6
    return (
        f"{megabytes:,} MB: {first.seconds:.1f} s, {first.cpu_seconds:.1f} s of CPU"
        f" ({first.cpu_seconds / floor:.1f}x the floor), peak {first.megabytes:.0f} MB, store {stored:.0f} MB;"
        f" nothing new {again.seconds:.2f} s"
    )


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["300"]):
        print(measure(size), flush=True)
