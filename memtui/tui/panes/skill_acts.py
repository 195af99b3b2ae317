"""What the keys do to Skills, in whichever list."""

from collections.abc import Callable, Sequence
from typing import Any

from memtui.errors import MemtuiError
from memtui.records import Memory, Skill, Status
from memtui.review import skills
from memtui.store import Store
from memtui.text import plural
from memtui.tui.panes.base import Pane
from memtui.tui.screens.conversation import open_evidence


def approve(pane: Pane[Any], chosen: Sequence[Skill]) -> None:
    _decide(pane, "Approved", skills.approve, chosen)


def already_decided(action: str, item: Memory | Skill) -> str:
    """Why approving or rejecting it would change nothing, or ""."""
    has_news = item.is_waiting if isinstance(item, Skill) else bool(item.stale)
    if action == "approve" and item.status is Status.APPROVED and not has_news:
        return "It is already approved."
    if action == "reject" and not item.status.is_living:
        return "Agents no longer get it. Press a to bring it back."
    return ""


def check_unchanged(store: Store, shown: Sequence[Skill]) -> None:
    """Another process may have changed a Skill since it was drawn. Unseen steps must not be approved."""
    for skill in shown:
        stored = store.skills.get(skill.id)
        if (stored.procedure, stored.proposal) != (skill.procedure, skill.proposal):
            raise MemtuiError(f"{skill.procedure.name} has just changed. Read it again, then decide.")


def reject(pane: Pane[Any], chosen: Sequence[Skill]) -> None:
    verb = "Kept" if all(skill.proposal for skill in chosen) else "Rejected"
    _decide(pane, verb, skills.reject, chosen)


def edit(pane: Pane[Any], skill: Skill, *, outside: bool) -> None:
    def save(text: str) -> None:
        _report(pane, "Saved", [skills.edit(pane.store, skill.id, text)])

    pane.edit("Edit", skills.as_text(skill.procedure), save, outside=outside)


def open_run(pane: Pane[Any], skill: Skill) -> None:
    firsts = {run.session_id: run for run in pane.store.skills.evidence(skill.id)[::-1]}
    open_evidence(pane.app, pane.context, list(firsts.values())[::-1])


def _decide(pane: Pane[Any], verb: str, act: Callable[[Store, int], Skill], chosen: Sequence[Skill]) -> None:
    if chosen:
        with pane.store.one_act(f"{verb} {plural(len(chosen), 'Skill')}"):
            check_unchanged(pane.store, chosen)
            done = [act(pane.store, skill.id) for skill in chosen]
        _report(pane, verb, done)


def _report(pane: Pane[Any], verb: str, done: Sequence[Skill]) -> None:
    if done:
        pane.rows.clear_marks()
        named = f"{done[0].procedure.name} v{done[0].version}" if len(done) == 1 else plural(len(done), "Skill")
        pane.context.done(f"{verb} {named}")
