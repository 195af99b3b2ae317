"""What forgetting will take, and what will still hold the text. It changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from memtui.maintenance import remains
from memtui.maintenance.losses import (
    SHORTEST_PHRASE,
    Loss,
    Target,
    bare,
    loss_of,
    passages_behind,
    phrases_of,
    telling,
    texts_of,
)
from memtui.records import Session, Status
from memtui.sources import registry
from memtui.store import Store
from memtui.store.maintenance.copies import Copy
from memtui.store.maintenance.forgotten import Passage
from memtui.text import day, one_line, plural

_LISTED = 5
_OPENING, _MOST_OPENINGS = 60, 2_000  # of messages, by which a resume card in an export is known


@dataclass(frozen=True)
class Plan:
    target: Target
    goes: list[str]  # sentences
    stays: list[str]
    kept_exports: list[str]  # those that hold the text, and will be written again
    phrases: frozenset[str]
    passages: list[Passage]


def plan(store: Store, target: Target) -> Plan:
    """For a memory it reads every turn, so keep it off the screen's thread."""
    loss = loss_of(store, target)
    passages = list(passages_behind(store, loss.memories)) if target.memory_ids else []
    wordings = phrases_of(store, loss.memories)
    others = [
        *store.traces.openings(loss.turn_ids, _OPENING, _MOST_OPENINGS),
        *(text for skill in loss.skills for text in texts_of(store, skill)),
    ]
    phrases = frozenset(wordings | {bare(text) for text in others if len(bare(text)) > SHORTEST_PHRASE})
    kept = [Path(export.path) for export in store.deliveries.kept_exports()]
    holding = dict(remains.files_holding(store, phrases))
    rewritten = [path for path in holding if any(map(Path(path).is_relative_to, kept))]
    said_in = [passage.turn_id for passage in passages] + remains.turns_naming(store, loss.memories if passages else [])
    said_in += [each.turn_id for skill_id in target.skill_ids for each in store.skills.evidence(skill_id)]
    stays = [
        *remains.turns(store, loss, said_in, target),
        *remains.records(store, loss, telling(wordings)),
        *(f"{what} {path}." for path, what in holding.items() if path not in rewritten),
        *remains.team_copies(store, loss),
        *remains.whole_copies(store, loss),
        *remains.logs(
            store, [store.sessions.get(each) for each in store.traces.sessions_of_turns(loss.turn_ids + said_in)]
        ),
    ]
    goes = [*_what_goes(store, loss), *(f"Its lines in {path}, which is written again." for path in rewritten)]
    return Plan(target, goes, stays, rewritten, phrases, passages)


def settled(done: Plan, copies: list[Copy]) -> Plan:
    """The plan as it turned out: a kept export may have been unwritable, and an installed Skill has been removed."""
    failed = [
        f"The export {path}, which could not be written again."
        for path in done.kept_exports
        if remains.holds(path, done.phrases)
    ]
    gone = {
        f"{remains.NOUNS[c.kind]} {c.path}."
        for c in copies
        if c.kind in remains.NOUNS and not remains.holds(c.path, done.phrases)
    }
    return replace(done, stays=[*failed, *(sentence for sentence in done.stays if sentence not in gone)])


def _what_goes(store: Store, loss: Loss) -> Iterator[str]:
    if loss.project:
        yield f"The project {loss.project.name} ({loss.project.path}), with its code index, wiki and notes."
        yield f"{plural(len(loss.sessions), 'session')} with {plural(len(loss.turn_ids), 'turn')}."
    elif loss.sessions:
        turns, opening = plural(len(loss.turn_ids), "turn"), one_line(loss.sessions[0].first_prompt, 60)
        yield f"{_session(loss.sessions[0])}, with {turns} and whatever its log gains: “{opening}”"
    memories = sorted(loss.memories, key=lambda memory: memory.status is not Status.APPROVED)
    shown = memories[:_LISTED] if loss.project else memories
    yield from (f"Memory {m.id} ({m.status}): “{one_line(m.text, 100)}”" for m in shown)
    if more := len(memories) - len(shown):
        yield f"{plural(more, 'more memory')}."
    yield from (f"The Skill {skill.procedure.name} ({skill.status})." for skill in loss.skills)
    if loss.turn_ids and not loss.sessions:
        yield f"{plural(len(loss.turn_ids), 'quoted turn')}, whole."
    yield "All that was derived from it, and its words in your notes."
    if count := len(store.snapshots.all()):
        yield f"{plural(count, 'snapshot')}. A new one is taken without the text."


def _session(session: Session) -> str:
    return f"{registry.title(session.agent)} session {session.native_id} of {day(session.ended_at)}"
