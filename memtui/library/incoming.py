"""What came from packs and teams and needs a decision, beyond approving a memory or a Skill."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from memtui.errors import MemtuiError
from memtui.library import review, skills
from memtui.library.mempack import assets, entries, pages
from memtui.library.mempack.edits import in_force
from memtui.library.teams.conflicts import Side, rivals
from memtui.records import Job, Project, Status
from memtui.store import Store
from memtui.store.sharing_records import Item, Revision, Team
from memtui.text import plural


class Topic(StrEnum):
    KEY = auto()
    CONFLICT = auto()
    WITHDRAWAL = auto()
    FILES = auto()  # a Skill's own, which the Inbox has no room to show
    PAGE = auto()
    PROJECT = auto()


@dataclass(frozen=True, slots=True)
class Matter:
    id: str  # its topic, a colon and what it is about
    topic: Topic
    title: str
    about: str  # a sentence
    sides: tuple[Side, ...]
    accepting: str  # what that does,
    declining: str  # and this; "" if it can only be left waiting
    project_id: int | None = None


def waiting(store: Store) -> list[Matter]:
    """In all projects, the most pressing first."""
    return _matters(store, store.sharing.received(Status.PENDING))


def apart(store: Store) -> list[Matter]:
    """Those that are not about a memory or a Skill that waits anyway."""
    return _matters(store, store.sharing.pages_waiting())


def _matters(store: Store, proposed: list[Revision]) -> list[Matter]:
    found = [matter for team in store.teams.all() for matter in _of_team(store, team)]
    found += filter(None, (_proposal(store, revision) for revision in proposed))
    found += filter(None, (_withdrawal(store, item) for item in store.sharing.withdrawn()))
    return sorted(found, key=lambda matter: list(Topic).index(matter.topic))


def named(store: Store, matter_id: str) -> Matter:
    if matter := next((matter for matter in waiting(store) if matter.id == matter_id), None):
        return matter
    raise MemtuiError(f"Nothing called {matter_id!r} is waiting. See `memtui incoming list` for the ids.")


def accept(store: Store, matter: Matter, folder: Project) -> None:
    """`folder` becomes the home of a project that matched none."""
    subject = matter.id.partition(":")[2]
    match matter.topic:
        case Topic.KEY:
            team_id, _, name = subject.partition("/")
            member = store.teams.members(int(team_id))[name]
            store.teams.save_member(int(team_id), replace(member, key=matter.sides[-1].text))
        case Topic.PROJECT:
            store.teams.link(int(subject), folder.id)
        case Topic.WITHDRAWAL:
            _settle(store, int(subject), archive=True)
        case Topic.CONFLICT | Topic.FILES | Topic.PAGE:
            _decide(store, int(subject), Status.APPROVED)


def decline(store: Store, matter: Matter) -> None:
    if not matter.declining:
        raise MemtuiError(f"{matter.id} cannot be declined. It does no harm while it waits.")
    subject = int(matter.id.partition(":")[2])
    if matter.topic is Topic.WITHDRAWAL:
        _settle(store, subject, archive=False)
    else:
        _decide(store, subject, Status.REJECTED)


def _of_team(store: Store, team: Team) -> Iterator[Matter]:
    for member in store.teams.members(team.id).values():
        if member.has_new_key and member.name != team.member:
            about = (
                f"The member list of {team.name} gives {member.name} a new key. Anybody who can push could have put"
                f" it there: ask {member.name} what `memtui key show` prints. Until then the old key is used."
            )
            sides = Side("pinned", member.key), Side("new", member.listed_key)
            title = f"{member.name}'s key changed"
            yield Matter(f"key:{team.id}/{member.name}", Topic.KEY, title, about, sides, "trust the new key", "")
    for project in store.teams.projects(team.id):
        if project.waiting and not project.project_id:
            name = project.name + f" ({project.remote})" * bool(project.remote)
            about = (
                f"{team.name} has {plural(project.waiting, 'item')} for {name}, which matches none of your projects."
                " Sync in its folder once you have it, or choose a project for it."
            )
            title, act = f"{plural(project.waiting, 'item')} for {project.name}", "use this project, from the next sync"
            yield Matter(f"project:{project.id}", Topic.PROJECT, title, about, (), act, "")


def _proposal(store: Store, revision: Revision) -> Matter | None:
    others = rivals(store, revision)
    if not others and not revision.page_id and not revision.files:
        return None
    entry, item = assets.as_held(store, revision)[1], store.sharing.item(revision.item_id)
    title, sides = entries.title(entry), [Side(f"{revision.author or 'the pack'}'s", entries.in_full(entry))]
    if others:
        about = f"An edit from {revision.source} was made without knowledge of another. Either can be edited first."
        acts = f"take {sides[0].whose}", f"reject {sides[0].whose}"
        return Matter(
            f"conflict:{revision.id}", Topic.CONFLICT, title, about, (*others, *sides), *acts, item.project_id
        )
    if (current := in_force(store.sharing.revisions(item.id))) and (current.source or current.skill_id):
        old, new = (text.split("\n") for text in (entries.in_full(assets.as_held(store, current)[1]), sides[0].text))
        sides.insert(0, Side("changes", "\n".join(list(difflib.unified_diff(old, new, lineterm="", n=1))[2:])))
    topic, what = (Topic.PAGE, "page") if revision.page_id else (Topic.FILES, "Skill with files")
    about = f"A {'changed' if current else 'new'} {what} from {revision.source}."
    return Matter(f"{topic}:{revision.id}", topic, title, about, tuple(sides), "approve", "reject", item.project_id)


def _withdrawal(store: Store, item: Item) -> Matter | None:
    if (current := in_force(store.sharing.revisions(item.id))) is None:
        return None
    entry = assets.as_held(store, current)[1]
    about = f"{item.owner} no longer shares this with you. Your agents are given it until you archive it."
    sides, acts = (Side(f"{item.owner}'s", entries.in_full(entry)),), ("archive it", "keep it")
    return Matter(f"withdrawal:{item.id}", Topic.WITHDRAWAL, entries.title(entry), about, sides, *acts, item.project_id)


def _decide(store: Store, revision_id: int, verdict: Status) -> None:
    revision = next((r for r in store.sharing.received(Status.PENDING) if r.id == revision_id), None)
    if revision is None:
        raise MemtuiError("That has been decided in the meantime. Look at the list again.")
    if revision.memory_id:
        (review.approve if verdict is Status.APPROVED else review.reject)(store, [revision.memory_id])
    elif revision.skill_id:
        with store.transaction():
            skills.bring_up(store, revision.skill_id, revision.skill_version)
            (skills.approve if verdict is Status.APPROVED else skills.reject)(store, revision.skill_id)
    else:
        pages.decide(store, revision, verdict)


def _settle(store: Store, item_id: int, *, archive: bool) -> None:
    with store.transaction():
        change = store.changes.begin("Archived" if archive else "Kept")
        store.sharing.settle_withdrawal(item_id, change)
        for revision in (r for r in store.sharing.revisions(item_id) if archive and r.status is Status.APPROVED):
            if revision.memory_id:
                memory = replace(store.memories.get(revision.memory_id), status=Status.ARCHIVED)
                store.tasks.queue(Job.LAYERS, store.memories.save(memory, change).project_id)
            elif revision.skill_id:
                store.skills.update(replace(store.skills.get(revision.skill_id), status=Status.ARCHIVED), change)
            else:
                store.sharing.set_status([revision.id], Status.ARCHIVED, change)
    pages.mirror(store)
