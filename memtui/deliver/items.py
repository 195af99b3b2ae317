"""Everything that could go into a pack, as lines of Markdown, each with the reason for it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from memtui.codegraph.overview import project_map
from memtui.core.asset_keys import memory_key, skill_key
from memtui.core.deliverable import ONLY_WHEN_RELEVANT, attributed, worded
from memtui.deliver.inert import inert, inert_bullet
from memtui.distill.layers.resume import Card
from memtui.distill.proposals import ranking
from memtui.recall.memories import Match
from memtui.records import Kind, Memory, Role, Scope
from memtui.sources import registry
from memtui.store import Store
from memtui.text import day, one_line

HOT_BYTES = 5_000

_EXCHANGE_TURNS = 4
_EXCHANGE = 400


class Section(StrEnum):
    """In the order of the text, each with its heading."""

    PERSONA = "About the user"
    RULES = "Standing rules"
    TASK = "Relevant to this task"
    DOCUMENTS = "Documents that bear on this task"
    CODE = "Code that bears on this task"
    NOTES = "Decisions and facts"
    SKILLS = "Skills"
    MAP = "Project map"
    PAST = "Past sessions on this task (quoted from raw history, not reviewed)"
    HOT = "Where work stands (quoted from raw history, not reviewed)"


class Item(NamedTuple):
    key: str  # stays the same from pack to pack
    section: Section
    text: str
    why: str
    kind: str = ""  # a memory's


@lru_cache(maxsize=2**14)
def memory_line(memory: Memory) -> str:
    text = worded(memory.text, memory.kind, memory.said_at, memory.rationale, memory.alternative)
    return inert_bullet(attributed(text, memory.origin))


def memory_items(memories: Sequence[Memory], for_task: Sequence[Match]) -> Iterator[Item]:
    """Within each section the best come first: by relevance for the task's, and else by how often and lately said."""
    for match in for_task:
        yield Item(memory_key(match.memory.id), Section.TASK, memory_line(match.memory), match.why, match.memory.kind)
    now, taken = time.time(), {match.memory.id for match in for_task}
    for memory in sorted(
        memories, key=lambda m: (m.kind is not Kind.CONSTRAINT, -round(ranking.standing(m, now), 2), -m.id)
    ):
        if memory.id not in taken and memory.origin not in ONLY_WHEN_RELEVANT:
            is_rule = memory.kind not in (Kind.DECISION, Kind.FACT)
            section = Section.PERSONA if memory.scope is Scope.GLOBAL else Section.RULES if is_rule else Section.NOTES
            why = f"an approved {memory.kind}" + f", said {memory.times} times" * (memory.times > 1)
            yield Item(memory_key(memory.id), section, memory_line(memory), why, memory.kind)


def skill_items(store: Store, project_id: int) -> Iterator[Item]:
    for skill in store.skills.deliverable(project_id):
        line = f"{skill.procedure.name}: {one_line(skill.procedure.when, 160)} Steps: `memtui skills show {skill.id}`"
        yield Item(skill_key(skill.id), Section.SKILLS, f"- {inert(line)}", "an approved Skill")


def map_items(store: Store, project_id: int) -> Iterator[Item]:
    """Without the commits: anybody can write a commit's message, and the user has not approved it."""
    for line in replace(project_map(store, project_id), commits=[]).lines():
        name = line.removeprefix("- ").partition(":")[0].partition(",")[0]
        yield Item(f"map:{name.lower()}", Section.MAP, inert(line), "from the code index")


def hot_items(store: Store, card: Card) -> Iterator[Item]:
    """The resume card, part by part, then what was said after the last message that it quotes."""
    session = card.session
    source = ", ".join(
        filter(
            None, [registry.title(session.agent), day(session.ended_at), session.branch and f"branch {session.branch}"]
        )
    )
    parts = []
    for name, lines in card.sections.items():
        label, texts = f"{name} ({source})" if name == "Goal" else name, [line.text for line in lines]
        if name in ("Files touched", "Plans"):
            texts = [", ".join(texts)]
        parts.append(Item(f"resume:{name.lower()}", Section.HOT, _bullet(label, texts), "part of the resume card"))
    quoted = {line.turn_id for lines in card.sections.values() for line in lines}
    ending = store.turns.of(session.id, [Role.HUMAN, Role.AGENT])[-_EXCHANGE_TURNS:]
    last = list(takewhile(lambda turn: turn.id not in quoted, reversed(ending)))[::-1]
    if said := [f"{'User' if turn.role.is_human else 'Agent'}: {one_line(turn.text, _EXCHANGE)}" for turn in last]:
        parts.append(Item("resume:exchanges", Section.HOT, _bullet("Last exchanges", said), "how the session ended"))
    yield from parts


def _bullet(label: str, texts: Sequence[str]) -> str:
    if len(texts) == 1 and "\n" not in texts[0]:
        return f"- {inert(f'{label}: {texts[0]}')}"
    marks = "  > " if len(texts) == 1 else "  - "
    return "\n".join([f"- {inert(label)}:", *(marks + inert(line) for text in texts for line in text.split("\n"))])
