"""Asking before an edit to an agent's file, from any list."""

from typing import Any

from memtui.instructions import editing
from memtui.records import Memory
from memtui.text import short_path
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.confirm import Confirm

_LONGEST_DIFF = 400


def confirm_edit(pane: Pane[Any], question: str, plan: editing.Plan) -> None:
    """Show the diff, and apply the plan on `y`."""

    def apply(_key: str) -> None:
        editing.apply(pane.store, plan)
        pane.context.done(f"{plan.label}. u undoes it.")

    blocks = [look.plain(warning, look.WARNING) for warning in plan.warnings]
    for edit in plan.edits:
        diff = edit.diff
        title = short_path(edit.file.path) + (" is deleted" if edit.deletes_file else "")
        shown = [
            look.heading(title),
            look.diff(f" {line}" if line[0] == "@" else line for line in diff[:_LONGEST_DIFF]),
        ]
        if len(diff) > _LONGEST_DIFF:
            shown.append(look.plain(f"and {len(diff) - _LONGEST_DIFF:,} more lines", look.MUTED))
        blocks += shown
    pane.ask(Confirm(question, blocks, y="change the file"), apply)


def offer_to_delete_note(pane: Pane[Any], rejected: Memory) -> None:
    if plan := editing.remove_note(pane.store, rejected):
        confirm_edit(pane, "The agent still has this note. Delete it there too?", plan)
