"""From a turn in the user's words to proposals. Finding nothing is the normal result."""

from memtui.distill.proposals import decisions, filing
from memtui.distill.proposals.filing import Candidate
from memtui.distill.proposals.said import said
from memtui.inference.models import Models
from memtui.records import Role, Task, Turn
from memtui.store import Store


def propose(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        found = [c for turn in store.turns.many([task.subject]) for c in _candidates(store, models, turn)]
        repeats = [filing.repeated(store, models, candidate) for candidate in found]
        with store.transaction():
            if store.tasks.finish(task, found=bool(found)):
                for candidate, repeat_of in zip(found, repeats, strict=True):
                    filing.file(store, candidate, repeat_of)


def _candidates(store: Store, models: Models, turn: Turn) -> list[Candidate]:
    project_id = store.sessions.get(turn.session_id).project_id
    decided = decisions.decided(store, turn, project_id)
    if decided and turn.role is Role.ANSWER:
        return decided
    return [*decided, *said(store, models, turn, project_id)]
