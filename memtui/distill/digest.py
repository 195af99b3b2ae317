"""The two jobs that need no model: what each session shows, and then what a project's sessions show together."""

from memtui.distill.language import commands
from memtui.distill.language.chatter import is_chatter
from memtui.distill.layers import dossiers, entities
from memtui.distill.proposals import filing, observed
from memtui.distill.skills import skill_mining
from memtui.inference.models import Models
from memtui.records import Job, Purpose, Role, Step, Task, Turn
from memtui.store import Store

_RECENT_STEPS = 20_000


def digest_sessions(store: Store, _: Models, tasks: list[Task]) -> None:
    for task in tasks:
        turns = store.turns.of(task.subject)
        steps = session_steps(turns)
        mentions = list(entities.mentions(turns, steps))
        with store.transaction():
            if store.tasks.finish(task, found=bool(steps or mentions)) and turns:
                store.habits.replace_steps(task.subject, steps)
                store.mentions.replace(task.subject, mentions)
                store.tasks.queue(Job.HABITS, store.sessions.get(task.subject).project_id)


def find_habits(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        project = store.projects.get(task.subject)
        steps = store.habits.steps(project.id, _RECENT_STEPS)
        facts = [*observed.project_commands(project.id, steps), *observed.stack(store)]
        skills = skill_mining.findings(store, models, project)
        mentions = list(dossiers.further_mentions(store, project.id))
        with store.transaction():
            if store.tasks.finish(task, found=bool(facts or skills)):
                for candidate in facts:
                    filing.file(store, candidate)
                for finding in skills:
                    skill_mining.keep(store, project.id, finding)
                store.mentions.add(mentions)


def session_steps(turns: list[Turn]) -> list[Step]:
    """The commands that did something. A stretch of work starts at each real request, not at "yes, go on"."""
    steps: list[Step] = []
    episode = 0
    for turn in turns:
        if not episode or (turn.role in (Role.HUMAN, Role.ASIDE) and not is_chatter(turn.text)):
            episode = turn.id
        steps += (step for step in commands.steps(turn, episode) if step.purpose is not Purpose.LOOK)
    return steps
