"""From a turn in the user's words to proposals. Finding nothing is the normal result."""

from dataclasses import replace

from memtui.distill import probation, writing
from memtui.distill.classifiers import spotter
from memtui.distill.language import templates
from memtui.distill.language.wording import tidy
from memtui.distill.proposals import decisions, filing
from memtui.distill.proposals.filing import Candidate
from memtui.inference.models import Models
from memtui.records import Memory, Origin, Role, Status, Task, Turn
from memtui.store import Store

_NEARBY_TURNS = 3
_KNOWN_MEMORIES = 5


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
    return [*decided, *_said(store, models, turn, project_id)]


def _said(store: Store, models: Models, turn: Turn, project_id: int) -> list[Candidate]:
    """What the spotter is sure of; with a trusted writer, what that makes of all that the spotter suspects."""
    candidates = []
    for find in spotter.spot(models, turn.text, spotter.LOOSE):
        quote = turn.text[slice(*find.span)]
        if templates.was_pasted_before(store, turn, quote, project_id):
            continue
        judge = probation.trusted(store, models, writing.Duty.JUDGE)
        rewriter = probation.trusted(store, models, writing.Duty.REWRITE)
        passage = _passage(store, turn, quote, project_id) if judge or rewriter else writing.Passage(quote, turn.text)
        if writing.judge(judge, passage) if judge else find.confidence >= spotter.SURE:
            text = writing.rewrite(rewriter, passage) if rewriter else tidy(quote)
            memory = Memory(text, find.kind, project_id, Origin.SAID, turn.at, confidence=find.confidence)
            if trigger_writer := probation.trusted(store, models, writing.Duty.TRIGGER):
                memory = replace(memory, trigger=writing.propose_trigger(trigger_writer, text))
            candidates.append(Candidate(memory, {turn.id: quote}))
    return candidates


def _passage(store: Store, turn: Turn, quote: str, project_id: int) -> writing.Passage:
    nearby = store.turns.before(turn, _NEARBY_TURNS, [Role.HUMAN, Role.AGENT, Role.QUESTION])
    known = store.memories.many(list(store.memories.matching(quote, project_id, [Status.APPROVED]))[:_KNOWN_MEMORIES])
    lines = tuple(f"{'User' if each.role.is_human else 'Agent'}: {each.text[-400:]}" for each in nearby)
    return writing.Passage(quote, turn.text, lines, tuple(memory.text for memory in known))
