"""Finding procedures: the same steps, in the same order, that worked in more than one session."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from memtui.distill import probation, writing
from memtui.distill.skills import skill_drafts
from memtui.distill.skills.skill_drafts import Run
from memtui.inference.models import Models
from memtui.records import Procedure, Project, Purpose, Skill, Status, Step
from memtui.store import Store

_RECENT_RUNS = 400
_LONGEST_RUN = 60
_DENSITY = 0.5  # of the commands between a procedure's first step and its last, the share that are its own
_RECOGNISED = 0.6  # of a Skill's steps, the share that makes a run one of that Skill


@dataclass(frozen=True)
class Lesson:
    procedure: Procedure | None  # None if the runs only bear out the Skill
    turn_ids: frozenset[int]
    skill: Skill | None = None  # the one that it concerns; None if it is new


def lessons(store: Store, models: Models, project: Project, steps: Sequence[Step]) -> list[Lesson]:
    unclaimed = [run for run in runs(store, steps) if any(step.purpose is Purpose.WORK for step in run.steps)]
    found = []
    for skill in store.skills.of(project.id):
        own = [run for run in unclaimed if _is_run_of(skill.procedure.signatures, run)]
        unclaimed = [run for run in unclaimed if run not in own]
        if own and skill.status.is_living:
            found.append(_from_later_runs(store, project, skill, own))
    for group in _recurring(unclaimed):
        procedure = skill_drafts.draft(group, project.path)
        if writer := probation.trusted(store, models, writing.Duty.NAME):
            name = writing.name_skill(writer, [run.request for run in group], procedure.steps)
            procedure = replace(procedure, name=name or procedure.name)
        found.append(Lesson(procedure, _turn_ids(group)))
    return found


def keep(store: Store, project_id: int, lesson: Lesson) -> int:
    """Within a transaction. Only an untouched draft is changed; any other Skill is offered a new version."""
    if lesson.skill is None:
        assert lesson.procedure
        taken = {skill.procedure.name for skill in store.skills.of(project_id)}
        names = itertools.chain([lesson.procedure.name], (f"{lesson.procedure.name}-{n}" for n in itertools.count(2)))
        free = next(name for name in names if name not in taken)
        skill_id = store.skills.add(project_id, replace(lesson.procedure, name=free))
    else:
        skill = store.skills.get(skill_id := lesson.skill.id)
        if lesson.procedure and skill.status is Status.PENDING and not skill.edited:
            store.skills.redraft(skill, lesson.procedure)
        elif lesson.procedure:
            store.skills.propose(skill_id, lesson.procedure)
    store.skills.add_evidence(skill_id, lesson.turn_ids)
    return skill_id


def runs(store: Store, steps: Iterable[Step]) -> list[Run]:
    """Each stretch of work, the latest first."""
    episodes: dict[int, list[Step]] = {}
    for step in steps:
        episodes.setdefault(step.episode, []).append(step)
    found = []
    for asked in store.turns.many(list(episodes)[::-1][:_RECENT_RUNS]):
        worked = (step for step in episodes[asked.id] if not step.failed)
        once = tuple(list(same)[-1] for _, same in itertools.groupby(worked, key=lambda step: step.text))
        failed = tuple(step for step in episodes[asked.id] if step.failed)
        if once:
            found.append(Run(asked.text if asked.role.is_human else "", once[-_LONGEST_RUN:], failed))
    return found


def is_procedure(steps: Sequence[Step]) -> bool:
    """Testing, committing and pushing is no Skill: every agent does that unasked."""
    particular = {step.signature for step in steps if step.purpose is Purpose.WORK}
    return len(particular) >= 2 or (len(particular) == 1 and len({step.signature for step in steps}) >= 3)


def _recurring(unclaimed: list[Run]) -> Iterator[list[Run]]:
    while unclaimed:
        seed, *unclaimed = unclaimed
        own = _particular(seed)
        others = [run for run in unclaimed if run.session_id != seed.session_id and _particular(run) & own]
        shared = (without_reruns(seed.narrowed(_common(seed.signatures, other.signatures))) for other in others)
        options = sorted({run.signatures for run in shared if is_procedure(run.steps)}, key=lambda s: (-len(s), s))
        groups = [[run for run in [seed, *unclaimed] if _follows(run, signatures)] for signatures in options]
        usable = [(s, g) for s, g in zip(options, groups, strict=True) if len({run.session_id for run in g}) > 1]
        if usable:
            signatures, group = max(usable, key=lambda pair: len(pair[0]) * len(pair[1]))
            unclaimed = [run for run in unclaimed if not _is_run_of(signatures, run)]
            yield [run.narrowed(signatures) for run in group]


def _from_later_runs(store: Store, project: Project, skill: Skill, own: list[Run]) -> Lesson:
    """More evidence; and if the latest run did something that the Skill does not, a new version."""
    known, evidence = skill.procedure, store.skills.evidence(skill.id)
    faithful = [run.narrowed(known.signatures) for run in own if _follows(run, known.signatures)]
    latest = _with_novelties(own[0], known.signatures)
    is_later = latest.steps[-1].at > max((item.at for item in evidence), default=0)
    seen_before = any(version.signatures == latest.signatures for version in store.skills.versions(skill.id))
    draft = skill.status is Status.PENDING and not skill.edited
    if is_later and not seen_before and not draft and not set(latest.signatures) <= set(known.signatures):
        steps = skill_drafts.revised_steps(known, latest)
        return Lesson(replace(known, steps=steps, signatures=latest.signatures), _turn_ids([latest, *faithful]), skill)
    if draft and len(faithful) > 1:
        return Lesson(replace(skill_drafts.draft(faithful, project.path), name=known.name), _turn_ids(faithful), skill)
    return Lesson(None, _turn_ids(faithful), skill)


def _with_novelties(run: Run, signatures: tuple[str, ...]) -> Run:
    """The run's steps that the Skill has, and the particular ones among and next to them that it has not."""
    matched = run.narrowed(_common(signatures, run.signatures)).steps
    near = run.steps[max(0, run.steps.index(matched[0]) - 1) : run.steps.index(matched[-1]) + 2]
    new = [step for step in near if step.purpose is Purpose.WORK and step.signature not in signatures]
    return replace(run, steps=tuple(step for step in near if step in matched or step in new))


def _is_run_of(signatures: tuple[str, ...], run: Run) -> bool:
    if _particular(run).isdisjoint(signatures):
        return False
    return len(_common(signatures, run.signatures)) >= _RECOGNISED * len(signatures)


def _follows(run: Run, signatures: tuple[str, ...]) -> bool:
    steps = run.narrowed(signatures).steps
    if len(steps) < len(signatures):
        return False
    between = run.steps[run.steps.index(steps[0]) : run.steps.index(steps[-1]) + 1]
    return len(set(signatures)) >= _DENSITY * len({step.signature for step in between})


def without_reruns(run: Run) -> Run:
    """A command that was only run again, as tests are between fixes, is one step."""
    last = {step.text: step for step in run.steps}
    return replace(run, steps=tuple(step for step in run.steps if last[step.text] is step))


def _particular(run: Run) -> set[str]:
    return {step.signature for step in run.steps if step.purpose is Purpose.WORK}


def _common(one: Sequence[str], other: Sequence[str]) -> tuple[str, ...]:
    """The longest common subsequence."""
    row: list[tuple[str, ...]] = [()] * (len(other) + 1)
    for item in one:
        above, row = row, [()]
        for column, candidate in enumerate(other):
            row.append((*above[column], item) if item == candidate else max(above[column + 1], row[-1], key=len))
    return row[-1]


def _turn_ids(group: Iterable[Run]) -> frozenset[int]:
    return frozenset(step.turn_id for run in group for step in run.steps)
