"""What forgetting will take, and what will still hold the text. It changes nothing."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from memtui import files
from memtui.library import teams
from memtui.library.keeping import backups, restoring
from memtui.library.keeping.losses import (
    SHORTEST_PHRASE,
    Loss,
    Target,
    bare,
    loss_of,
    passages_behind,
    phrases_of,
    telling,
)
from memtui.records import Memory, Session, Status
from memtui.sources import registry
from memtui.store import Store
from memtui.store.forgotten import Passage
from memtui.text import day, one_line, plural

_LISTED = 5
_OPENING, _MOST_OPENINGS = 60, 2_000  # of messages, by which a resume card in an export is known
_LARGEST_COPY = 64 * 2**20
_RARE = 20  # turns
_NAME = re.compile(r"(?<=[^.!?\s] )[A-Z][A-Za-z0-9]{3,}")
_WHAT = {"export": "The export", "skill": "The Skill file", "pack": "The pack"}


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
        *(text for skill in loss.skills for text in (skill.procedure.when, *skill.procedure.steps)),
    ]
    phrases = frozenset(wordings | {bare(text) for text in others if len(bare(text)) > SHORTEST_PHRASE})
    kept = [Path(export.path) for export in store.deliveries.kept_exports()]
    holding = dict(_files_holding(store, phrases))
    rewritten = [path for path in holding if any(map(Path(path).is_relative_to, kept))]
    said_in = [passage.turn_id for passage in passages] + _turns_naming(store, loss.memories if passages else [])
    stays = [
        *_turns_that_stay(store, loss, said_in, target),
        *_records_that_stay(store, loss, telling(wordings)),
        *(f"{what} {path}." for path, what in holding.items() if path not in rewritten),
        *teams.copies_of(store, [f"memory:{m.id}" for m in loss.memories] + [f"skill:{s.id}" for s in loss.skills]),
        *_whole_copies(store, loss),
        *_logs(store, [store.sessions.get(each) for each in store.traces.sessions_of_turns(loss.turn_ids + said_in)]),
    ]
    goes = [*_what_goes(store, loss), *(f"Its lines in {path}, which is written again." for path in rewritten)]
    return Plan(target, goes, stays, rewritten, phrases, passages)


def settled(store: Store, done: Plan) -> Plan:
    """Afterwards: a kept export may have been beyond writing, and an installed Skill has been taken out."""
    failed = [
        f"The export {path}, which could not be written again."
        for path in done.kept_exports
        if holds(path, done.phrases)
    ]
    gone = {
        f"{_WHAT[c.kind]} {c.path}." for c in store.copies.all() if c.kind in _WHAT and not holds(c.path, done.phrases)
    }
    return replace(done, stays=[*failed, *(sentence for sentence in done.stays if sentence not in gone)])


def holds(path: str, phrases: Collection[str]) -> bool:
    """Whether a file, or any in a folder, has the words of a phrase in a row, however they are marked up."""
    wanted = [words for words in map(_words, phrases) if words.strip()]
    try:
        for file in filter(Path.is_file, Path(path).rglob("*") if Path(path).is_dir() else [Path(path)]):
            with file.open("rb") as opened:
                text = _words(files.decode(opened.read(_LARGEST_COPY)))
            if any(words in text for words in wanted):
                return True
    except OSError:
        return True  # it may
    return False


def _words(text: str) -> str:
    unescaped = re.sub(r"\\+[nrt]", " ", text)
    return " ".join(["", *re.findall(r"[^\W_]+", unescaped.lower()), ""])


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


def _turns_naming(store: Store, memories: list[Memory]) -> list[int]:
    """An agent's reply seldom repeats the sentence, but does repeat a rare name in it."""
    names = {name for memory in memories for name in _NAME.findall(memory.text)}
    found = (store.turns.matching(name, None, _RARE + 1) for name in names if name[1:].islower())
    return [turn_id for turns in found if len(turns) <= _RARE for turn_id in turns]


def _turns_that_stay(store: Store, loss: Loss, turn_ids: list[int], target: Target) -> Iterator[str]:
    staying = set(turn_ids) - set(loss.turn_ids)
    quoted = staying & {e.turn_id for memory in loss.memories if staying for e in store.memories.evidence(memory.id)}
    if quoted and not target.with_evidence:
        yield f"{plural(len(quoted), 'quoted turn')}, unless the evidence is forgotten too."
    if others := staying - quoted:
        sessions = _some(store.sessions.get(each).native_id for each in store.traces.sessions_of_turns(others))
        yield f"{plural(len(others), 'other turn')} with its words or a name from it, in session {sessions}."


def _records_that_stay(store: Store, loss: Loss, wordings: Collection[str]) -> Iterator[str]:
    def repeats(*texts: str) -> bool:
        return any(map("\n".join(texts).lower().__contains__, wordings))

    lost, spared = {memory.id for memory in loss.memories}, {memory.id for memory in loss.spared_memories}
    for memory in store.memories.of(None):
        earlier = [version.text for version in store.memories.versions(memory.id)] if memory.version > 1 else []
        texts = memory.text, memory.context, memory.rationale, memory.alternative, *earlier
        if memory.id not in lost and (memory.id in spared or repeats(*texts)):
            why = "which has the same words" if repeats(*texts) else "which was also found there"
            yield f"Memory {memory.id} ({memory.status}), {why}: “{one_line(memory.text, 60)}”"
    for skill in store.skills.of(None):
        if skill not in loss.skills and (skill in loss.spared_skills or repeats(str(store.skills.versions(skill.id)))):
            yield f"The Skill {skill.procedure.name} ({skill.status}), which may repeat it."
    for page in [] if loss.project else store.traces.pages_holding(wordings):
        yield f"The document {page}, and so its wiki page."


def _files_holding(store: Store, phrases: Collection[str]) -> Iterator[tuple[str, str]]:
    known = dict.fromkeys(store.traces.instruction_files(), "The agents' own file")
    known |= {copy.path: _WHAT[copy.kind] for copy in store.copies.all() if copy.kind in _WHAT}
    return ((path, what) for path, what in known.items() if holds(path, phrases))


def _whole_copies(store: Store, loss: Loss) -> Iterator[str]:
    """A backup is not opened, since it may be encrypted or on another disk: its date tells."""
    times = [session.started_at for session in loss.sessions] + [0.0] * bool(loss.project)
    for memory in loss.memories:
        times += [store.memories.versions(memory.id)[0].at, *(e.at for e in store.memories.evidence(memory.id))]
    for backup in backups.known_backups(store):
        is_deleted = not Path(backup.path).exists() and Path(backup.path).parent.exists()
        if backup.at >= min(times, default=0) and not is_deleted:
            yield f"The backup {backup.path} of {day(backup.at)}."
    yield from (f"The damaged store that was kept aside, {path}." for path in restoring.kept_aside())


def _logs(store: Store, sessions: list[Session]) -> Iterator[str]:
    for agent in sorted({session.agent for session in sessions}):
        ids = [session.native_id for session in sessions if session.agent == agent]
        paths = [mark.path for mark in store.bookmarks.of_sessions(ids) if mark.agent == agent]
        yield f"{registry.title(agent)}'s own logs, which memtui only reads: {_some(paths) or f'session {_some(ids)}'}."


def _session(session: Session) -> str:
    return f"{registry.title(session.agent)} session {session.native_id} of {day(session.ended_at)}"


def _some(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_LISTED]) + f" and {len(every) - _LISTED:,} more" * (len(every) > _LISTED)
