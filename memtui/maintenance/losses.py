"""What forgetting something takes with it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from memtui.core.asset_keys import memory_key, skill_key
from memtui.records import Memory, Origin, Project, Relation, Scope, Session, Skill, Status
from memtui.sharing.edits import in_force
from memtui.store import Store
from memtui.store.maintenance.forgotten import Passage

SHORTEST_PHRASE = 12  # characters: "yes, do that" is in many a turn that has nothing to do with it
_SHORTEST_WORDING = 8


@dataclass(frozen=True)
class Target:
    """What the user asked to have forgotten: memories, Skills, a session or a project."""

    memory_ids: tuple[int, ...] = ()
    with_evidence: bool = False
    session_id: int | None = None
    project_id: int | None = None
    skill_ids: tuple[int, ...] = ()


@dataclass
class Loss:
    project: Project | None = None
    sessions: list[Session] = field(default_factory=list)
    turn_ids: list[int] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    spared_memories: list[Memory] = field(default_factory=list)  # they lose evidence or their project, and stay
    spared_skills: list[Skill] = field(default_factory=list)


def loss_of(store: Store, target: Target) -> Loss:
    loss, traces = Loss(), store.traces
    if target.project_id is not None:
        loss.project = store.projects.get(target.project_id)
    session_ids = (
        traces.sessions_of_project(loss.project.id) if loss.project else list(filter(None, [target.session_id]))
    )
    loss.sessions = [store.sessions.get(session_id) for session_id in session_ids]
    named = _with_their_copies(store, target.memory_ids)
    loss.skills = [store.skills.get(skill_id) for skill_id in dict.fromkeys(target.skill_ids)]
    evidence = [*(store.memories.evidence(m.id) for m in named), *(store.skills.evidence(s.id) for s in loss.skills)]
    quoted = {each.turn_id for found in evidence for each in found if target.with_evidence}
    loss.turn_ids = sorted(quoted.union(traces.turns_of_sessions(session_ids)))

    alone = traces.memories_quoting(loss.turn_ids)
    own = [m.id for m in store.memories.of(loss.project.id) if m.project_id == loss.project.id] if loss.project else []
    loss.memories = named
    for memory in store.memories.many(sorted({*alone, *own} - {memory.id for memory in named})):
        if loss.project:  # a rule for every project is the user's own, wherever it was first said
            is_theirs = memory.scope is Scope.GLOBAL and memory.status is Status.APPROVED
            goes = not is_theirs and (memory.project_id == loss.project.id or alone[memory.id])
        else:  # what else a quoted turn said is another matter, once the user has judged it
            goes = alone[memory.id] and (bool(loss.sessions) or memory.status is Status.PENDING)
        (loss.memories if goes else loss.spared_memories).append(memory)

    alone = traces.skills_learned_from(loss.turn_ids)
    for skill in (skill for skill in store.skills.of(None) if skill.id not in target.skill_ids):
        is_draft = skill.status is Status.PENDING and not skill.edited  # drafted again from the runs that stay
        if loss.project and skill.project_id == loss.project.id:
            loss.skills.append(skill)
        elif skill.id in alone:
            (loss.skills if is_draft or (alone[skill.id] and loss.sessions) else loss.spared_skills).append(skill)
    return loss


def phrases_of(store: Store, memories: Iterable[Memory]) -> set[str]:
    """By which to know their text elsewhere: each wording and quote, in lower case."""
    phrases = set()
    for memory in memories:
        adopted = store.instructions.evidence(memory_id=memory.id)
        quotes = [e.quote for e in store.memories.evidence(memory.id)] + ([adopted.quote] if adopted else [])
        phrases |= {bare(version.text) for version in store.memories.versions(memory.id)}
        phrases |= {bare(text) for text in (*quotes, memory.rationale) if len(bare(text)) > SHORTEST_PHRASE}
    return phrases - {""}


def texts_of(store: Store, skill: Skill) -> Iterator[str]:
    """Of every version, and of its own files, those that still wait for review too."""
    for each in store.skills.versions(skill.id):
        yield from (each.name, each.when, each.when_not, *each.steps, each.validation, *each.pitfalls)
    yield from store.skill_files.texts(skill.id)
    for revision in store.sharing.held_by(skill.project_id, skill_key(skill.id)):
        yield from revision.files.values()


def passages_behind(store: Store, memories: list[Memory]) -> Iterator[Passage]:
    """All from which they could be proposed again. An observed fact rests on every run of its command."""
    commands = set()
    for memory in memories:
        for evidence in store.memories.evidence(memory.id):
            start = store.turns.get(evidence.turn_id).text.find(evidence.quote)
            yield Passage(evidence.turn_id, max(start, 0), len(evidence.quote))
            if memory.origin is Origin.OBSERVED:
                commands |= {evidence.quote.lower(), *memory.text.lower().split("`")[1::2]}
    yield from store.traces.passages(telling(phrases_of(store, memories)), commands - {""})


def telling(phrases: Iterable[str]) -> set[str]:
    """To forget a memory that says "test" must not cut that word out of every note."""
    return {phrase for phrase in phrases if len(phrase) >= _SHORTEST_WORDING}


def bare(text: str) -> str:
    return text.lower().strip(" \n.!?,;:")


def _with_their_copies(store: Store, memory_ids: Iterable[int]) -> list[Memory]:
    """A rule that was offered for every project goes with the projects' own: each would bring the other back.

    One from a pack or a team has its other versions in memories of their own, which go unless one is in force.
    """
    found = {memory_id: store.memories.get(memory_id) for memory_id in memory_ids}
    for memory in list(found.values()):
        for held in store.sharing.held_by(memory.project_id, memory_key(memory.id)):
            others = [r for r in store.sharing.revisions(held.item_id) if r.memory_id not in found and not r.is_twin]
            if memory.status is not Status.PENDING and not in_force(others):
                found |= {m.id: m for m in store.memories.many([r.memory_id for r in others if r.memory_id])}
    waiting = list(found)
    while waiting:
        for link in store.memories.links(waiting.pop()):
            newer, older = store.memories.get(link.newer), store.memories.get(link.older)
            if newer.origin is Origin.SHARED and link.relation is Relation.REPLACES:
                waiting += [memory.id for memory in (newer, older) if memory.id not in found]
                found |= {newer.id: newer, older.id: older}
    return list(found.values())
