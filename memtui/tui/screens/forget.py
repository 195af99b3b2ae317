"""Forgetting: the plan, the question, and afterwards what is still out there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textual.app import App

from memtui.deliver import retraction
from memtui.library import forget_plan
from memtui.library.forget_plan import Plan
from memtui.library.losses import Target
from memtui.records import Project, Session
from memtui.sources.projects import project_at
from memtui.text import plural
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.errands import run_errand
from memtui.tui.screens.confirm import Confirm


def forget_memories(app: App[Any], desk: Desk, ids: Sequence[int]) -> None:
    if ids:
        _ask(app, desk, f"Forget {plural(len(ids), 'memory')}?", Target(tuple(ids)))


def forget_session(app: App[Any], desk: Desk, session: Session) -> None:
    _ask(app, desk, "Forget this session?", Target(session_id=session.id))


def forget_project(app: App[Any], desk: Desk, project: Project) -> None:
    _ask(app, desk, f"Forget {project.name}?", Target(project_id=project.id))


def find_projects_again(desk: Desk) -> None:
    """After a restore or a forgetting, a project may be gone or go by another id."""
    desk.folder = project_at(desk.store, desk.folder.path)
    shown = desk.project and desk.project.path
    desk.project = next((project for project in desk.store.projects.in_use() if project.path == shown), None)


def _ask(app: App[Any], desk: Desk, title: str, target: Target) -> None:
    def show(plan: Plan) -> None:
        acts = {"y": "erase for good"}
        if any(memory.times for memory in desk.store.memories.many(target.memory_ids)):
            acts["e"] = "keep the evidence" if target.with_evidence else "with the evidence"
        blocks = look.sections({"This erases, with no undo": plan.goes, "These will still hold the text": plan.stays})
        desk.tell("", False)
        app.push_screen(Confirm(title, blocks, **acts), lambda key: answer(plan, key))

    def answer(plan: Plan, key: str | None) -> None:
        if key == "e":
            _ask(app, desk, title, replace(target, with_evidence=not target.with_evidence))
        elif key:
            run_errand(
                app, desk, "Forgetting", lambda store, _: retraction.forget(store, plan), lambda d: done(plan, d)
            )

    def done(planned: Plan, outcome: Plan) -> None:
        find_projects_again(desk)
        desk.done(" ".join(["Forgotten.", *(f"Still in: {s}" for s in outcome.stays if s not in planned.stays)]))

    run_errand(app, desk, "Looking for its traces", lambda store, _: forget_plan.plan(store, target), show)
