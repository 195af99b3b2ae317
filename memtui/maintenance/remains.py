"""What still holds a text once it is forgotten, in sentences."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from memtui import files
from memtui.core.asset_keys import memory_key, skill_key
from memtui.maintenance import backups, restoring
from memtui.maintenance.losses import Loss, Target, texts_of
from memtui.records import Memory, Session
from memtui.sharing.teams.copies import copies_of
from memtui.sources import registry
from memtui.store import Store
from memtui.text import day, one_line, plural

_LISTED = 5
_LARGEST_COPY = 64 * 2**20
_RARE = 20  # turns
_NAME = re.compile(r"(?<=[^.!?\s] )[A-Z][A-Za-z0-9]{3,}")
NOUNS = {"export": "The export", "skill": "The Skill file", "pack": "The pack"}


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


def turns_naming(store: Store, memories: list[Memory]) -> list[int]:
    """An agent's reply seldom repeats the sentence, but does repeat a rare name in it."""
    names = {name for memory in memories for name in _NAME.findall(memory.text)}
    found = (store.turns.matching(name, None, _RARE + 1) for name in names if name[1:].islower())
    return [turn_id for turns in found if len(turns) <= _RARE for turn_id in turns]


def turns(store: Store, loss: Loss, turn_ids: list[int], target: Target) -> Iterator[str]:
    staying = set(turn_ids) - set(loss.turn_ids)
    quoted = staying & {e.turn_id for memory in loss.memories if staying for e in store.memories.evidence(memory.id)}
    quoted |= staying & {e.turn_id for skill_id in target.skill_ids for e in store.skills.evidence(skill_id)}
    if quoted and not target.with_evidence:
        yield f"{plural(len(quoted), 'quoted turn')}, unless the evidence is forgotten too."
    if others := staying - quoted:
        sessions = _some(store.sessions.get(each).native_id for each in store.traces.sessions_of_turns(others))
        yield f"{plural(len(others), 'other turn')} with its words or a name from it, in session {sessions}."


def records(store: Store, loss: Loss, wordings: Collection[str]) -> Iterator[str]:
    def repeats(*texts: str) -> bool:
        return any(map("\n".join(texts).lower().__contains__, wordings))

    lost, spared = {memory.id for memory in loss.memories}, {memory.id for memory in loss.spared_memories}
    quotes = store.traces.sent_quotes()
    for memory in store.memories.of(None):
        earlier = [version.text for version in store.memories.versions(memory.id)] if memory.version > 1 else []
        texts = memory.text, memory.context, memory.rationale, memory.alternative, *earlier, *quotes[memory.id]
        if memory.id not in lost and (memory.id in spared or repeats(*texts)):
            why = "which has the same words" if repeats(*texts) else "which was also found there"
            yield f"Memory {memory.id} ({memory.status}), {why}: “{one_line(memory.text, 60)}”"
    for skill in store.skills.of(None):
        if skill not in loss.skills and (skill in loss.spared_skills or repeats(*texts_of(store, skill))):
            yield f"The Skill {skill.procedure.name} ({skill.status}), which may repeat it."
    for page in [] if loss.project else store.traces.pages_holding(wordings):
        yield f"The document {page}, and so its wiki page."
    for page in [] if loss.project else store.traces.sent_pages_holding(wordings):
        yield f"The page {page} from a pack or a team, which goes only with its project."


def team_copies(store: Store, loss: Loss) -> list[str]:
    keys = {memory_key(m.id): m.project_id for m in loss.memories} | {
        skill_key(s.id): s.project_id for s in loss.skills
    }
    items = [item for key, project_id in keys.items() for item in store.sharing.teams_with(project_id, key)]
    items += store.sharing.with_pages_of(loss.project.id) if loss.project else []
    return copies_of(store, items, {memory.id for memory in loss.memories})


def files_holding(store: Store, phrases: Collection[str]) -> Iterator[tuple[str, str]]:
    known = dict.fromkeys(store.traces.instruction_files(), "The agents' own file")
    known |= {copy.path: NOUNS[copy.kind] for copy in store.copies.all() if copy.kind in NOUNS}
    return ((path, what) for path, what in known.items() if holds(path, phrases))


def whole_copies(store: Store, loss: Loss) -> Iterator[str]:
    """A backup is not opened, since it may be encrypted or on another disk: its date tells."""
    times = [session.started_at for session in loss.sessions] + [0.0] * bool(loss.project)
    for memory in loss.memories:
        times += [store.memories.versions(memory.id)[0].at, *(e.at for e in store.memories.evidence(memory.id))]
    for skill in loss.skills:
        times += [store.assets.skill_changes(skill.id)[0][0], *(e.at for e in store.skills.evidence(skill.id))]
    for backup in backups.known_backups(store):
        is_deleted = not Path(backup.path).exists() and Path(backup.path).parent.exists()
        if backup.at >= min(times, default=0) and not is_deleted:
            yield f"The backup {backup.path} of {day(backup.at)}."
    yield from (f"The damaged store that was kept aside, {path}." for path in restoring.kept_aside())


def logs(store: Store, sessions: list[Session]) -> Iterator[str]:
    for agent in sorted({session.agent for session in sessions}):
        ids = [session.native_id for session in sessions if session.agent == agent]
        paths = [mark.path for mark in store.bookmarks.of_sessions(ids) if mark.agent == agent]
        yield f"{registry.title(agent)}'s own logs, which memtui only reads: {_some(paths) or f'session {_some(ids)}'}."


def _some(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:_LISTED]) + f" and {len(every) - _LISTED:,} more" * (len(every) > _LISTED)
