"""How long a search of a long history takes, in process: python bench/recall.py [TURNS]"""

import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from scratch import Scratch

from memtui.config import ModelSettings
from memtui.inference.models import Models
from memtui.inference.vectors import to_blob
from memtui.log_records import Conversation, NewTurn
from memtui.recall.turn_index import TurnIndex
from memtui.recall.turns import Gates, search_turns
from memtui.records import Role
from memtui.sources.projects import project_at
from memtui.store import Store

DISTINCT = 2_000  # messages that are embedded; the rest repeat them, which makes no search quicker
SESSION = 40
QUERIES = 200


def messages(count: int, seed: int) -> list[str]:
    """Of the model-written training turns."""
    files = sorted((Path(__file__).parent.parent / "models/turns").glob("*.txt"))
    return random.Random(seed).sample(
        [s for path in files for s in path.read_text().splitlines() if len(s) > 20], count
    )


@contextmanager
def long_history(turns: int) -> Iterator[tuple[Store, Models, int]]:
    """One project in which every turn has a vector, which is the slowest case. This process moves into its home."""
    with Scratch() as scratch:
        os.environ.clear()
        os.environ.update(scratch.env)
        chance, models, texts = random.Random(1), Models(ModelSettings()), messages(DISTINCT, 1)
        blobs = dict(zip(texts, map(to_blob, models.embedder().embed(texts)), strict=True))
        with Store() as store:
            project = project_at(store, scratch.project("shop"))
            with store.transaction():
                for number in range(turns // SESSION):
                    session = store.sessions.save("claude", Conversation(str(number)), project.id)
                    at, said = time.time() - chance.uniform(1, 365) * 86400, enumerate(chance.sample(texts, SESSION))
                    store.turns.add("claude", session, [NewTurn(f"{number}:{n}", Role.HUMAN, s, at) for n, s in said])
                    store.vectors.save((turn, blobs[turn.text]) for turn in store.turns.of(session))
            yield store, models, project.id


def measure(turns: int) -> None:
    with long_history(turns) as (store, models, project_id):
        index, asked = TurnIndex(), messages(QUERIES, 2)
        start = time.perf_counter()
        index.current(store)
        print(f"loading {turns:,} vectors: {time.perf_counter() - start:.2f} s")
        for name, queries in {"whole prompts": asked, "six words": [" ".join(q.split()[:6]) for q in asked]}.items():
            costs = []
            for query in queries:
                wall, cpu = time.perf_counter(), time.process_time()
                search_turns(store, models, index, query, project_id, Gates())
                costs.append((time.perf_counter() - wall, time.process_time() - cpu))
            (wall, cpu), (slow_wall, slow_cpu) = 1000 * np.percentile(costs, [50, 95], axis=0)
            print(f"{name}: median {wall:.0f} ms, p95 {slow_wall:.0f} ms (on the CPU {cpu:.0f} and {slow_cpu:.0f} ms)")


if __name__ == "__main__":
    measure(int(sys.argv[1]) if sys.argv[1:] else 100_000)
