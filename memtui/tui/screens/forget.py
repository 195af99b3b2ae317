"""Forgetting: the plan, the question, and afterwards what is still out there."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from textual.app import App

from memtui.records import Project, Session
from memtui.text import plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_errand
from memtui.tui.screens.confirm import Confirm

if TYPE_CHECKING:
    from memtui.maintenance.forget_plan import Plan


def forget_assets(app: App[Any], context: AppContext, memories: Sequence[int], skills: Sequence[int] = ()) -> None:
    named = " and ".join(plural(len(ids), noun) for ids, noun in ((memories, "memory"), (skills, "Skill")) if ids)
    _ask(app, context, f"Forget {named}?", memory_ids=tuple(memories), skill_ids=tuple(skills))


def forget_session(app: App[Any], context: AppContext, session: Session) -> None:
    _ask(app, context, "Forget this session?", session_id=session.id)


def forget_project(app: App[Any], context: AppContext, project: Project) -> None:
    _ask(app, context, f"Forget {project.name}?", project_id=project.id)


def _ask(app: App[Any], context: AppContext, title: str, **what: Any) -> None:
    from memtui.maintenance import (
        forget_plan,
        forgetting,  # these would hold up the app's first screen
    )
    from memtui.maintenance.losses import Target

    target = Target(**what)

    def show(plan: "Plan") -> None:
        acts = {"y": "erase permanently"}
        if any(memory.times for memory in context.store.memories.many(target.memory_ids)):
            acts["e"] = "keep the quoted messages" if target.with_evidence else "also erase the quoted messages"
        blocks = look.sections(
            {"This erases, with no undo": _brief(plan.goes), "These will still hold the text": _brief(plan.stays)}
        )
        context.tell("", False)
        app.push_screen(Confirm(title, blocks, **acts), lambda key: answer(plan, key))

    def answer(plan: "Plan", key: str | None) -> None:
        if key == "e":
            _ask(app, context, title, **what | {"with_evidence": not target.with_evidence})
        elif key:
            run_errand(
                app, context, "Forgetting", lambda store, _: forgetting.forget(store, plan), lambda d: done(plan, d)
            )

    def done(planned: "Plan", outcome: "Plan") -> None:
        context.follow_reset()
        context.done(" ".join(["Forgotten.", *(f"Still in: {s}" for s in outcome.stays if s not in planned.stays)]))

    run_errand(app, context, "Looking for every copy", lambda store, _: forget_plan.plan(store, target), show)


def _brief(sentences: Sequence[str]) -> list[str]:
    return [sentence.replace(f" {os.path.expanduser('~/')}", " ~/") for sentence in sentences]
