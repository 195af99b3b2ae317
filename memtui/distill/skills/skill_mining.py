"""Keeping a project's Skills in step with its history: new drafts, more evidence, and proposed versions.

What the user may have read is never rewritten under its id, or they could approve steps that they have not seen.
"""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from memtui.distill import probation, writing
from memtui.distill.skills import skill_drafts
from memtui.distill.skills.moves import Move, Run, runs_in
from memtui.distill.skills.parameters import Parameters
from memtui.distill.skills.routines import Routine, find_routines, follows
from memtui.inference.models import Models
from memtui.records import Procedure, Project, Purpose, Skill, Status
from memtui.store import Store

_RECENT_SESSIONS = 300
_RECENT_TURNS = 15_000
_TURNS_OF_A_REQUEST = 150  # the last ones


@dataclass(frozen=True)
class Finding:
    procedure: Procedure | None  # None if the runs only bear out the Skill
    turn_ids: Collection[int]
    skill: Skill | None = None  # the one that it concerns; None if it is new


def findings(store: Store, models: Models, project: Project) -> list[Finding]:
    runs, skills = _recent_runs(store, project), store.skills.of(project.id)
    found: dict[int, Finding] = {}
    for skill in skills:
        own = [run for run in runs if follows(run, skill.procedure.signatures)]
        if own and skill.status is Status.APPROVED:
            found[skill.id] = _from_later_runs(store, skill, own)
    drafts = []
    for routine in find_routines(runs):
        known = next((skill for skill in skills if _is_about(store, skill, routine)), None)
        if known is None:
            drafts.append(Finding(_named_draft(store, models, routine), routine.turn_ids))
        elif known.status is Status.PENDING and known.id not in found:
            better = _named_draft(store, models, routine) if _is_outgrown(store, known, routine) else None
            found[known.id] = Finding(better, routine.turn_ids, known)
    return [*found.values(), *reversed(drafts)]  # lists show the newest first, so the best is added last


def keep(store: Store, project_id: int, finding: Finding) -> int:
    """Within a transaction. Returns the Skill's id."""
    skill = finding.skill and store.skills.get(finding.skill.id)
    procedure = finding.procedure if skill == finding.skill else None  # the user may have acted meanwhile
    if skill and not procedure:
        skill_id = skill.id
    elif skill and procedure and skill.status is Status.APPROVED:
        skill_id = skill.id
        store.skills.propose(skill_id, procedure)
    else:
        assert procedure
        if skill:
            store.erasure.skills([skill.id])
        taken = {each.procedure.name for each in store.skills.of(project_id)}
        names = itertools.chain([procedure.name], (f"{procedure.name}-{n}" for n in itertools.count(2)))
        skill_id = store.skills.add(project_id, replace(procedure, name=next(n for n in names if n not in taken)))
    store.skills.add_evidence(skill_id, finding.turn_ids)
    return skill_id


def _recent_runs(store: Store, project: Project) -> list[Run]:
    """The latest first, without those of forgotten Skills."""
    runs: list[Run] = []
    turns_left, forgotten = _RECENT_TURNS, store.skills.forgotten_calls(project.id)
    for session in store.sessions.recent(project.id, _RECENT_SESSIONS):
        turns = store.turns.many(store.skills.requests_and_calls(session.id, _TURNS_OF_A_REQUEST)[-turns_left:])
        own = list(runs_in(session, turns, project.path))
        runs += [run for run in reversed(own) if forgotten.isdisjoint(move.turn_id for move in run.moves)]
        turns_left -= len(turns)
        if turns_left <= 0:
            break
    return runs


def _named_draft(store: Store, models: Models, routine: Routine) -> Procedure:
    procedure = skill_drafts.draft(routine)
    if writer := probation.trusted(store, models, writing.Duty.NAME):
        name = writing.name_skill(writer, [run.asked for run in routine.runs], procedure.steps)
        return replace(procedure, name=name or procedure.name)
    return procedure


def _is_about(store: Store, skill: Skill, routine: Routine) -> bool:
    """Whether the routine's runs follow some version of the Skill. One that the user judged must be most of it too."""
    is_draft = skill.status is Status.PENDING and not skill.edited
    for version in store.skills.versions(skill.id):
        is_most = 2 * len(routine.telling.intersection(version.signatures)) >= len(routine.telling)
        followers = sum(follows(run, version.signatures) for run in routine.runs)
        if (is_draft or is_most) and 2 * followers >= len(routine.runs):
            return True
    return False


def _is_outgrown(store: Store, draft: Skill, routine: Routine) -> bool:
    """Whether more sessions now show other steps. A draft that the user edited or asked for is theirs."""
    sessions = {item.session_id for item in store.skills.evidence(draft.id)}
    if draft.edited or draft.proposal or len(sessions) < 2:
        return False
    return set(routine.signatures) != set(draft.procedure.signatures)


def _from_later_runs(store: Store, skill: Skill, own: Sequence[Run]) -> Finding:
    """More evidence; and if the latest run has a particular command that the Skill lacks, a version with it."""
    known, latest = skill.procedure, own[0]
    turn_ids = {move.turn_id for run in own for move in run.moves if move.signature in known.signatures}
    is_new = latest.at > max((item.at for item in store.skills.evidence(skill.id)), default=0)
    ever_had = {signature for version in store.skills.versions(skill.id) for signature in version.signatures}
    places = [place for place, move in enumerate(latest.moves) if move.signature in known.signatures]
    revised, previous = known, None
    for move in latest.moves[max(0, places[0] - 1) : places[-1] + 2] if is_new and not skill.proposal else ():
        if move.purpose is Purpose.WORK and move.signature not in ever_had.union(revised.signatures):
            revised = _with_step(revised, move, after=previous)
            turn_ids.add(move.turn_id)
        if move.signature in revised.signatures:
            previous = move
    return Finding(None if revised == known else revised, turn_ids, skill)


def _with_step(procedure: Procedure, move: Move, after: Move | None) -> Procedure:
    """The other steps stay as they are: the user may have reworded them."""
    steps, place = list(procedure.steps), 0
    if after:
        words = after.signature.split() if after.signature.split()[0] in after.text else [after.text]
        matches = (n for n, step in enumerate(steps, 1) if all(word in step for word in words))
        place = next(matches, len(steps))
    steps.insert(place, skill_drafts.step_text([move], Parameters()))
    return replace(procedure, steps=tuple(steps), signatures=(*procedure.signatures, move.signature))
