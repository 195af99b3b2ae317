"""Proposals in the user's own words: what they dictated, and what the classifiers find durable."""

import re
from dataclasses import replace
from datetime import datetime

from memtui.distill import probation, writing
from memtui.distill.classifiers.durable import LIKELY, POSSIBLE, Passage, durable_passages, overlap
from memtui.distill.language import references, templates
from memtui.distill.language.clauses import own_words
from memtui.distill.language.dictation import dictated
from memtui.distill.language.kinds import guess_kind
from memtui.distill.language.rewording import as_dictated, as_rule
from memtui.distill.proposals.filing import Candidate
from memtui.inference.models import Models
from memtui.records import LONGEST_PROPOSAL, Memory, Origin, Role, Status, Turn
from memtui.store import Store
from memtui.text import one_line

UNCLEAR = "It does not say what it refers to. Edit it before you approve."

_QUESTION = re.compile(r"\w\?(?:\s|$)")
_DICTATED = 1.0  # a confidence that no model gives
_NEARBY_TURNS = 3
_KNOWN_MEMORIES = 5
_LONGEST_ANTECEDENT = 120  # characters


def said(store: Store, models: Models, turn: Turn, project_id: int) -> list[Candidate]:
    asked = [Passage(span, _DICTATED, guess_kind(turn.text[slice(*span)])) for span in dictated(turn.text)]
    found = [
        passage
        for passage in _durable(store, models, turn, project_id)
        if not any(overlap(passage.span, other.span) for other in asked)
    ]
    return [_candidate(store, models, turn, project_id, passage) for passage in asked + found]


def _durable(store: Store, models: Models, turn: Turn, project_id: int) -> list[Passage]:
    """A writer that has passed its test for judging has the last word, also on less likely passages."""
    has_writer = models.writer_name() is not None
    kept = []
    for passage in durable_passages(models, turn.text, POSSIBLE if has_writer else LIKELY):
        quote = turn.text[slice(*passage.span)]
        is_question = _QUESTION.search(as_rule(quote))  # "can you…?" has become an imperative by now
        if is_question or templates.was_pasted_before(store, turn, quote, project_id):
            continue
        if writer := probation.trusted(store, models, writing.Duty.JUDGE):
            if writing.judge(writer, _in_context(store, turn, quote, project_id)):
                kept.append(passage)
        elif passage.confidence >= LIKELY:
            kept.append(passage)
    return kept


def _candidate(store: Store, models: Models, turn: Turn, project_id: int, passage: Passage) -> Candidate:
    quote, text = _standing_alone(store, turn, passage)
    if rewriter := probation.trusted(store, models, writing.Duty.REWRITE):
        text = writing.rewrite(rewriter, _in_context(store, turn, quote, project_id))
    text = one_line(references.with_absolute_dates(text, datetime.fromtimestamp(turn.at).date()), LONGEST_PROPOSAL)
    memory = Memory(text, passage.kind, project_id, Origin.SAID, turn.at, confidence=passage.confidence)
    if trigger_writer := probation.trusted(store, models, writing.Duty.TRIGGER):
        memory = replace(memory, trigger=writing.propose_trigger(trigger_writer, text))
    return Candidate(memory, {turn.id: quote}, doubt=UNCLEAR if references.leans_on_context(text) else "")


def _standing_alone(store: Store, turn: Turn, passage: Passage) -> tuple[str, str]:
    """The quote, and its wording. A pronoun is replaced if possible, and else the words before it are taken in."""
    start, end = passage.span
    quote = turn.text[start:end]
    text = as_dictated(quote) if passage.confidence == _DICTATED else as_rule(quote)
    if not references.leans_on_context(text):
        return quote, text
    agent_said = "".join(reply.text for reply in store.turns.before(turn, 1, [Role.AGENT]))
    if (resolved := references.with_pronoun_resolved(text, turn.text[:start], agent_said)) != text:
        return quote, resolved
    earlier = max((first for first, _ in own_words(turn.text[:end]) if first < start), default=start)
    fits = start - earlier <= _LONGEST_ANTECEDENT and end - earlier < LONGEST_PROPOSAL
    if fits and not _QUESTION.search(turn.text[earlier:start]):
        quote = turn.text[earlier:end]
    return quote, as_rule(quote)


def _in_context(store: Store, turn: Turn, quote: str, project_id: int) -> writing.Passage:
    nearby = store.turns.before(turn, _NEARBY_TURNS, [Role.HUMAN, Role.AGENT, Role.QUESTION])
    known = store.memories.many(list(store.memories.matching(quote, project_id, [Status.APPROVED]))[:_KNOWN_MEMORIES])
    lines = tuple(f"{'User' if each.role.is_human else 'Agent'}: {each.text[-400:]}" for each in nearby)
    return writing.Passage(quote, turn.text, lines, tuple(memory.text for memory in known))
