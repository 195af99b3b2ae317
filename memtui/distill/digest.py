"""The two jobs that need no language model: what a session shows, and what a project's commands show together."""

from collections.abc import Sequence

from memtui.distill import reversals
from memtui.distill.habits.proposing import requests_in
from memtui.distill.language import commands
from memtui.distill.language.chatter import is_chatter
from memtui.distill.layers import dossiers, entities
from memtui.distill.lessons.proposing import suspects
from memtui.distill.proposals import filing, observed
from memtui.distill.skills import skill_mining
from memtui.inference.models import Models
from memtui.records import Job, Purpose, Step, Task, Turn
from memtui.store import Store
from memtui.store.history.digests import Mark

_PAGE = 1_000  # turns in one transaction
_RECENT_STEPS = 3_000


def digest_sessions(store: Store, _: Models, tasks: list[Task]) -> None:
    for task in tasks:
        _digest_page(store, task)


def _digest_page(store: Store, task: Task) -> None:
    """Digest the turns from the session's mark on, and move the mark.

    The mark stays a little short of the end, because what follows a turn can change its meaning: a call gets its
    result, an error its fix, and a lesson the edit that ties it to a file.
    """
    session_id, mark = task.subject, store.digests.mark(task.subject)
    turns = store.turns.starting_at(session_id, mark.turn_id, _PAGE)
    if not turns:  # all were rewound or forgotten
        with store.transaction():
            if store.tasks.finish(task, found=False):
                store.digests.clear_from(session_id, mark.turn_id)
        return
    session = store.sessions.get(session_id)
    episodes = _episodes(turns, mark.episode)
    steps = _steps(turns, episodes)
    mentions = list(entities.mentions(turns, steps))
    mentions += dossiers.further_mentions(store, session.project_id, turns, mentions)
    requests, retractions = list(requests_in(turns)), list(reversals.retractions_in(turns))
    lessons = list(suspects(turns))
    restart = max(0, len(turns) - entities.FIX_WITHIN)
    with store.transaction():
        if not store.tasks.finish(task, found=bool(steps or mentions or requests or lessons)):
            return
        store.digests.clear_from(session_id, mark.turn_id)
        store.habits.add_steps(steps)
        store.mentions.add(mentions)
        store.digests.add_requests(session_id, requests)
        store.digests.add_retractions(session_id, retractions)
        store.digests.set_mark(session_id, Mark(turns[restart].id, episodes[restart]))
        for turn_id, odds in lessons:
            store.tasks.queue(Job.LESSON, turn_id, odds)
        if len(turns) == _PAGE:
            store.tasks.queue(Job.DIGEST, session_id, turns[-1].at)
        store.tasks.queue(Job.HABITS, session.project_id)
        store.tasks.queue(Job.REPEATS, session.project_id)


def find_commands_and_skills(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        project = store.projects.get(task.subject)
        steps = store.habits.steps(project.id, _RECENT_STEPS)
        facts = list(observed.project_commands(store, project, steps))
        skills = skill_mining.findings(store, models, project)
        with store.transaction():
            if store.tasks.finish(task, found=bool(facts or skills)):
                for candidate in facts:
                    filing.file(store, candidate)
                for finding in skills:
                    skill_mining.keep(store, project.id, finding)


def _episodes(turns: Sequence[Turn], episode: int) -> list[int]:
    """For each turn, the id of the request that began its stretch of work. "Yes, go on" begins none."""
    episodes = []
    for turn in turns:
        if not episode or (turn.role.is_typed and not is_chatter(turn.text)):
            episode = turn.id
        episodes.append(episode)
    return episodes


def _steps(turns: Sequence[Turn], episodes: Sequence[int]) -> list[Step]:
    """The commands that did something."""
    found = (step for turn, episode in zip(turns, episodes, strict=True) for step in commands.steps(turn, episode))
    return [step for step in found if step.purpose is not Purpose.LOOK]
