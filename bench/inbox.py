"""How good the Inbox is on labelled real turns, and what twenty decisions teach it: python bench/inbox.py TURNS.jsonl

models/README.md describes the file. A proposal is right if it quotes half of a labelled passage of its turn, and is
not counted if the turn is labelled unsure. Habits and lessons span turns, so these labels cannot judge them.
"""

import json
import random
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

import numpy as np
from scratch import Scratch, Session

from memtui.config import ModelSettings
from memtui.distill.proposals import ranking, taste
from memtui.inference.models import Models
from memtui.records import Origin, Status
from memtui.store import Store

DECISIONS, NEXT, REPLAYS = 20, 20, 200


def write_logs(scratch, rows):
    """One project for each author."""
    chance, talks = random.Random(1), defaultdict(list)
    for row in rows:
        talks[row["author"], row["session"]].append(row)
    for (author, _), turns in talks.items():
        session, last_reply = Session(chance, scratch.project(author)), ""
        for row in turns:
            if row["before"] and row["before"] != last_reply:
                session.add("assistant", [{"type": "text", "text": row["before"]}])
            session.add("user", row["text"])
            last_reply = row["after"]
            if last_reply:
                session.add("assistant", [{"type": "text", "text": last_reply}])
        session.save(scratch.home)


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def verdict(store, memory, rows):
    """True if it is right, False if it is junk, and None if the labels do not say."""
    author, is_unsure = store.projects.get(memory.project_id).name, False
    for quote in (evidence.quote for evidence in store.memories.evidence(memory.id)):
        for row in rows:
            if row["author"] == author and (quote in row["text"] or quote in row["before"]):
                passages = [words(wanted["quote"]) for wanted in row["memories"]]
                if any(2 * len(passage & words(quote)) >= len(passage) for passage in passages):
                    return True
                is_unsure |= row["label"] == "unsure"
    return None if is_unsure else False


def replay(memories, covariance, approves, chance):
    """Decide on twenty of the first forty. Gives the share of the next twenty approved, untaught and taught."""
    seen = chance.sample(range(2 * DECISIONS), DECISIONS)
    rest = [index for index in range(len(memories)) if index not in seen]
    decided = [replace(memories[i], status=Status.APPROVED if approves[i] else Status.REJECTED) for i in seen]
    gains = taste.affinities(decided, covariance[np.ix_(seen + rest, seen + rest)])
    taught = sorted(zip(rest, gains, strict=True), key=lambda pair: -ranking.worth(memories[pair[0]]) - pair[1])
    return mean(approves[i] for i in rest[:NEXT]), mean(approves[i] for i, _ in taught[:NEXT])


def report_replays(name, store, memories, approves):
    if len(memories) < 2 * DECISIONS:
        sys.exit(f"A replay needs {2 * DECISIONS} proposals, and there are {len(memories)}. Use more turns.")
    chance, covariance = random.Random(1), taste.likeness(store, Models(ModelSettings()), memories)
    shares = [replay(memories, covariance, approves, chance) for _ in range(REPLAYS)]
    before, after = (mean(column) for column in zip(*shares, strict=True))
    spread = stdev(taught - untaught for untaught, taught in shares)
    print(f"{name}: of the next {NEXT}, {before:.2f} approved untaught and {after:.2f} taught (spread {spread:.2f})")


def report(store, rows):
    inbox = sorted(ranking.inbox(store, None), key=ranking.worth, reverse=True)
    across_turns = [memory for memory in inbox if memory.origin in (Origin.REPEATED, Origin.LEARNED)]
    verdicts = {memory.id: verdict(store, memory, rows) for memory in inbox if memory not in across_turns}
    judged = [memory for memory in inbox if verdicts.get(memory.id) is not None]
    for origin in sorted({memory.origin for memory in judged}):
        own = [verdicts[memory.id] for memory in judged if memory.origin is origin]
        print(f"{origin}: {sum(own)} right of {len(own)}")

    report_replays("A user who agrees with the labels", store, judged, [verdicts[m.id] for m in judged])
    mixed = [memory for memory in inbox if memory in judged or memory in across_turns]
    approves = [bool(verdicts.get(memory.id)) for memory in mixed]
    report_replays("One who also wants no habit or lesson", store, mixed, approves)


def main():
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines()]
    with Scratch() as scratch:
        write_logs(scratch, rows)
        cost = scratch.cost("sync")
        print(f"{len(rows):,} turns: {cost.cpu_seconds:.0f} CPU-seconds, {cost.megabytes:.0f} MB at the peak")
        with Store(next(scratch.data.glob("*.db"))) as store:
            report(store, rows)


if __name__ == "__main__":
    main()
