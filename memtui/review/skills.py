"""What a user does to Skills."""

import math
import re
from dataclasses import replace

from memtui.codegraph import anchors
from memtui.core.asset_keys import skill_key
from memtui.errors import MemtuiError
from memtui.records import Procedure, Session, Skill, Status
from memtui.review.acts import act
from memtui.sources.redaction import redact
from memtui.store import Store
from memtui.text import diff_lines

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_LONGEST_NAME = 64
LONGEST_SKILL = 20_000
_HEADINGS = {
    "when": "When",
    "when_not": "When not",
    "steps": "Steps",
    "validation": "Validation",
    "pitfalls": "Pitfalls",
    "resources": "Resources",
}
_LISTS = ("steps", "pitfalls", "resources")


def approve(store: Store, skill_id: int) -> Skill:
    """Put the Skill, or the new version that is proposed for it, in force."""
    skill = store.skills.get(skill_id)
    with act(store, "Approved a Skill") as change:
        _note_verdict(store, skill, Status.APPROVED, change)
        approved = replace(skill, status=Status.APPROVED, version=skill.proposed or skill.version, proposed=None)
        store.skills.update(with_next_proposal(store, approved), change)
        return anchors.keep_skill_despite_change(store, skill_id, change)


def reject(store: Store, skill_id: int) -> Skill:
    """Decline the proposed version if there is one, and else the Skill."""
    skill = store.skills.get(skill_id)
    with act(store, "Rejected a Skill") as change:
        _note_verdict(store, skill, Status.REJECTED, change)
        rejected = replace(skill, proposed=None) if skill.proposed else replace(skill, status=Status.REJECTED)
        store.skills.update(with_next_proposal(store, rejected), change)
    return store.skills.get(skill_id)


def bring_up(store: Store, skill_id: int, version: int) -> None:
    """Make this the version that the next approval or rejection is about."""
    if (skill := store.skills.get(skill_id)).proposed != version:
        # A draft changes places with the version that is proposed for it.
        draft = skill.proposed if skill.version == version and skill.proposed else skill.version
        change = store.changes.begin("Chose a version", undoable=False)
        store.skills.update(replace(skill, version=draft, proposed=version), change)


def with_next_proposal(store: Store, skill: Skill) -> Skill:
    """Several teammates can send versions at once. They come up for review one after another."""
    received = store.sharing.held_by(skill.project_id, skill_key(skill.id))
    waiting = (r.skill_version for r in received if r.status is Status.PENDING)
    numbers = (number for number in waiting if number != skill.version and skill.status.is_living)
    return replace(skill, proposed=skill.proposed or next(numbers, None))


def edit(store: Store, skill_id: int, text: str) -> Skill:
    """A new version, from the form that `as_text` gives."""
    skill = store.skills.get(skill_id)
    procedure = replace(from_text(redact(text)), signatures=skill.procedure.signatures)
    procedure = replace(procedure, front_matter=skill.procedure.front_matter)
    if procedure == skill.procedure:
        return skill
    if any(
        other.procedure.name == procedure.name for other in store.skills.of(skill.project_id) if other.id != skill_id
    ):
        raise MemtuiError(f"This project already has a Skill named {procedure.name}. Choose another name.")
    # A return to an earlier text is a return to the files that it had.
    earlier = (n for n, each in enumerate(store.skills.versions(skill_id), 1) if as_text(each) == as_text(procedure))
    files = store.skill_files.of(replace(skill, version=max(earlier, default=skill.version), procedure=procedure))
    with store.transaction():
        number = store.skills.add_version(skill_id, procedure, by_user=True)
        store.skill_files.add(replace(skill, version=number), files)
        store.skills.update(replace(skill, version=number), store.changes.begin("Edited a Skill"))
        anchors.review(store, skill.project_id)
    return store.skills.get(skill_id)


def learn(store: Store, session: Session, first_turn: int | None = None, last_turn: int | None = None) -> Skill:
    """Draft a Skill from the turns between these two, or else from the request for which the most was done."""
    from memtui.distill.skills import moves, routines, skill_drafts, skill_mining  # numpy would slow the app's start

    turns, root = store.turns.of(session.id), store.projects.get(session.project_id).path
    if first_turn is None and last_turn is None:
        candidates = [routines.routine_of(run) for run in moves.runs_in(session, turns, root)]
    else:
        first, last = first_turn or 0, last_turn or math.inf
        reader = moves.MoveReader(session, root)
        reader.run([turn for turn in turns if turn.id < first])  # to know which folder the shell is in
        candidates = [routines.routine_of(reader.run([turn for turn in turns if first <= turn.id <= last]))]
    best = max(candidates, key=lambda routine: (routine.work, len(routine.steps)), default=None)
    if best is None or len(best.steps) < 2:
        raise MemtuiError("Fewer than two commands or edits worked there. Choose a longer stretch, or another session.")
    procedure = skill_drafts.draft(best)
    check(procedure)
    for known in store.skills.of(session.project_id):
        if known.status.is_living and known.procedure.signatures == procedure.signatures:
            return known
    with store.transaction():
        finding = skill_mining.Finding(procedure, best.turn_ids)
        return store.skills.get(skill_mining.keep(store, session.project_id, finding))


def as_text(procedure: Procedure) -> str:
    """For reading, editing and comparing."""
    parts = [f"# {procedure.name}"]
    for field, heading in _HEADINGS.items():
        value = getattr(procedure, field)
        body = "\n".join("- " + item.replace("\n", "\n  ") for item in value) if field in _LISTS else value
        parts.append(f"## {heading}\n{body}".rstrip())
    return "\n\n".join(parts)


def check(procedure: Procedure) -> None:
    """Raise unless a Skill from a pack or a file is within the limits of `from_text`."""
    _check_length(as_text(procedure))
    if not _NAME.fullmatch(procedure.name) or len(procedure.name) > _LONGEST_NAME:
        raise MemtuiError(f"A Skill's name is up to {_LONGEST_NAME} lower-case letters, digits and hyphens. Rename it.")
    if not procedure.when or not procedure.steps:
        raise MemtuiError("A Skill needs a `when` and at least one step. Add what is missing.")


def from_text(text: str) -> Procedure:
    _check_length(text)
    title, *rest = re.split(r"^## +(.+?) *$", text.lstrip("\ufeff").replace("\r\n", "\n"), flags=re.MULTILINE)
    name, fields = title.strip().lstrip("# "), {heading.lower(): field for field, heading in _HEADINGS.items()}
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise MemtuiError(
            "A Skill starts with `# its-name`, in lower-case letters, digits and hyphens. Correct the first line."
        )
    bodies = dict.fromkeys(_HEADINGS, "")
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        if heading.lower() not in fields:
            raise MemtuiError(f"A Skill has no section {heading!r}. Use: {', '.join(_HEADINGS.values())}.")
        bodies[fields[heading.lower()]] += body
    steps, pitfalls, resources = (_items(bodies[field]) for field in _LISTS)
    when, when_not, validation = (" ".join(bodies[field].split()) for field in ("when", "when_not", "validation"))
    if not when or not steps:
        raise MemtuiError("A Skill needs text under `## When` and a list under `## Steps`. Add what is missing.")
    return Procedure(name, when, when_not, steps, validation, pitfalls, resources)


def diff(skill: Skill) -> list[str]:
    """The lines that the proposed version would remove and add, with a little context."""
    if skill.proposal is None:
        return []
    return diff_lines(as_text(skill.procedure), as_text(skill.proposal))


def _items(body: str) -> tuple[str, ...]:
    items = re.split(r"^(?:[-*]|\d+\.) +", body, flags=re.MULTILINE)
    return tuple(item.strip().replace("\n  ", "\n") for item in items if item.strip())


def _note_verdict(store: Store, skill: Skill, verdict: Status, change: int) -> None:
    """Record the verdict on the shared revision under review, if any. An edited draft counts as its original."""
    received = store.sharing.held_by(skill.project_id, skill_key(skill.id))
    if skill.proposed:
        judged = [r for r in received if r.skill_version == skill.proposed]
    else:
        judged = [r for r in received if r.skill_version <= skill.version and skill.status is not Status.APPROVED][-1:]
    for revision in judged:
        earlier = [r.id for r in received if r.item_id == revision.item_id and r.status is Status.APPROVED]
        store.sharing.set_status(earlier if verdict is Status.APPROVED else [], Status.SUPERSEDED, change)
        store.sharing.set_status([revision.id], verdict, change)
        if verdict is Status.APPROVED:
            store.skill_files.add(replace(skill, version=revision.skill_version), revision.files)


def _check_length(text: str) -> None:
    if len(text) > LONGEST_SKILL:
        raise MemtuiError(f"That is {len(text):,} characters; a Skill holds {LONGEST_SKILL:,}. Shorten it.")
