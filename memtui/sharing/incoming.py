"""What came from packs and teams and needs a decision, beyond approving a memory or a Skill."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.review import review, skills
from memtui.review.acts import act
from memtui.sharing import assets, entries
from memtui.sharing.edits import in_force
from memtui.sharing.teams.conflicts import Side, rivals
from memtui.store import Store
from memtui.store.sharing.records import Item, Revision, Team
from memtui.text import diff_lines, plural


class Topic(StrEnum):
    KEY = auto()
    CONFLICT = auto()
    WITHDRAWAL = auto()
    FILES = auto()  # a Skill's own, which the Inbox has no room to show
    PAGE = auto()
    PROJECT = auto()


@dataclass(frozen=True, slots=True)
class IncomingItem:
    id: str  # its topic, a colon and what it is about
    topic: Topic
    title: str
    about: str  # a sentence
    sides: tuple[Side, ...]
    accepting: str  # what that does,
    declining: str  # and this; "" if it can only be left waiting
    project_id: int | None = None


def waiting(store: Store) -> list[IncomingItem]:
    """In all projects, the most pressing first."""
    return _incoming(store, store.sharing.received(Status.PENDING))


def apart(store: Store) -> list[IncomingItem]:
    """Those that are not about a memory or a Skill that waits anyway."""
    return _incoming(store, store.sharing.pages_waiting())


def _incoming(store: Store, proposed: list[Revision]) -> list[IncomingItem]:
    found = [incoming_item for team in store.teams.all() for incoming_item in _of_team(store, team)]
    found += filter(None, (_proposal(store, revision) for revision in proposed))
    found += filter(None, (_withdrawal(store, item) for item in store.sharing.withdrawn()))
    return sorted(found, key=lambda incoming_item: list(Topic).index(incoming_item.topic))


def named(store: Store, incoming_id: str) -> IncomingItem:
    if incoming_item := next(
        (incoming_item for incoming_item in waiting(store) if incoming_item.id == incoming_id), None
    ):
        return incoming_item
    raise MemtuiError(f"Nothing called {incoming_id!r} is waiting. See `memtui incoming list` for the ids.")


def accept(store: Store, incoming_item: IncomingItem, folder: Project) -> None:
    """`folder` becomes the home of a project that matched none."""
    subject = incoming_item.id.partition(":")[2]
    match incoming_item.topic:
        case Topic.KEY:
            team_id, _, name = subject.partition("/")
            member = store.teams.members(int(team_id))[name]
            store.teams.save_member(int(team_id), replace(member, key=incoming_item.sides[-1].text))
        case Topic.PROJECT:
            store.teams.link(int(subject), folder.id)
        case Topic.WITHDRAWAL:
            _settle(store, int(subject), archive=True)
        case Topic.CONFLICT | Topic.FILES | Topic.PAGE:
            _decide(store, int(subject), Status.APPROVED)


def decline(store: Store, incoming_item: IncomingItem) -> None:
    if not incoming_item.declining:
        raise MemtuiError(f"{incoming_item.id} cannot be declined. It does no harm while it waits.")
    subject = int(incoming_item.id.partition(":")[2])
    if incoming_item.topic is Topic.WITHDRAWAL:
        _settle(store, subject, archive=False)
    else:
        _decide(store, subject, Status.REJECTED)


def _of_team(store: Store, team: Team) -> Iterator[IncomingItem]:
    for member in store.teams.members(team.id).values():
        if member.has_new_key and member.name != team.member:
            about = (
                f"The member list of {team.name} gives {member.name} a new key. Anybody who can push could have put"
                f" it there: ask {member.name} what `memtui key show` prints. Until then the old key is used."
            )
            sides = Side("pinned", member.key), Side("new", member.listed_key)
            title = f"{member.name}'s key changed"
            yield IncomingItem(f"key:{team.id}/{member.name}", Topic.KEY, title, about, sides, "trust the new key", "")
    for project in store.teams.projects(team.id):
        if project.waiting and not project.project_id:
            name = project.name + f" ({project.remote})" * bool(project.remote)
            about = (
                f"{team.name} has {plural(project.waiting, 'item')} for {name}, which matches none of your projects."
                " Sync in its folder once you have it, or choose a project for it."
            )
            title, act = f"{plural(project.waiting, 'item')} for {project.name}", "use this project, from the next sync"
            yield IncomingItem(f"project:{project.id}", Topic.PROJECT, title, about, (), act, "")


def _proposal(store: Store, revision: Revision) -> IncomingItem | None:
    others = rivals(store, revision)
    if not others and not revision.page_id and not revision.files:
        return None
    entry, item = assets.as_held(store, revision)[1], store.sharing.item(revision.item_id)
    title, sides = entries.title(entry), [Side(f"{revision.author or 'the pack'}'s", entries.in_full(entry))]
    if others:
        about = f"An edit from {revision.source} was made without knowledge of another. Either can be edited first."
        acts = f"take {sides[0].whose}", f"reject {sides[0].whose}"
        return IncomingItem(
            f"conflict:{revision.id}", Topic.CONFLICT, title, about, (*others, *sides), *acts, item.project_id
        )
    if (current := in_force(store.sharing.revisions(item.id))) and (current.source or current.skill_id):
        old = entries.in_full(assets.as_held(store, current)[1])
        sides.insert(0, Side("changes", "\n".join(diff_lines(old, sides[0].text, 1, line_numbers=True))))
    topic, what = (Topic.PAGE, "page") if revision.page_id else (Topic.FILES, "Skill with files")
    about = f"A {'changed' if current else 'new'} {what} from {revision.source}."
    return IncomingItem(
        f"{topic}:{revision.id}", topic, title, about, tuple(sides), "approve", "reject", item.project_id
    )


def _withdrawal(store: Store, item: Item) -> IncomingItem | None:
    if (current := in_force(store.sharing.revisions(item.id))) is None:
        return None
    entry = assets.as_held(store, current)[1]
    about = f"{item.owner} no longer shares this with you. Your agents are given it until you archive it."
    sides, acts = (Side(f"{item.owner}'s", entries.in_full(entry)),), ("archive it", "keep it")
    return IncomingItem(
        f"withdrawal:{item.id}", Topic.WITHDRAWAL, entries.title(entry), about, sides, *acts, item.project_id
    )


def _decide(store: Store, revision_id: int, verdict: Status) -> None:
    revision = next((r for r in store.sharing.received(Status.PENDING) if r.id == revision_id), None)
    if revision is None:
        raise MemtuiError("That has been decided in the meantime. Look at the list again.")
    if revision.memory_id and verdict is Status.APPROVED:  # its earlier text was shown; a suggested link was not
        review.approve(store, [revision.memory_id], may_retire=store.sharing.earlier(revision.memory_id))
    elif revision.memory_id:
        review.reject(store, [revision.memory_id])
    elif revision.skill_id:
        with store.transaction():
            skills.bring_up(store, revision.skill_id, revision.skill_version)
            (skills.approve if verdict is Status.APPROVED else skills.reject)(store, revision.skill_id)
    else:
        with act(store, f"{verdict.capitalize()} a page") as change:
            if verdict is Status.APPROVED:  # it takes the place of its earlier text
                earlier = [r.id for r in store.sharing.revisions(revision.item_id) if r.status is Status.APPROVED]
                store.sharing.set_status(earlier, Status.SUPERSEDED, change)
            store.sharing.set_status([revision.id], verdict, change)


def _settle(store: Store, item_id: int, *, archive: bool) -> None:
    with act(store, "Archived" if archive else "Kept") as change:
        store.sharing.settle_withdrawal(item_id, change)
        for revision in (r for r in store.sharing.revisions(item_id) if archive and r.status is Status.APPROVED):
            if revision.memory_id:
                memory = replace(store.memories.get(revision.memory_id), status=Status.ARCHIVED)
                store.memories.save(memory, change)
            elif revision.skill_id:
                store.skills.update(replace(store.skills.get(revision.skill_id), status=Status.ARCHIVED), change)
            else:
                store.sharing.set_status([revision.id], Status.ARCHIVED, change)
