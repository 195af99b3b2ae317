"""A memory as a row, and as a card with its evidence."""

from collections.abc import Sequence
from typing import Any

from textual.content import Content

from memtui.core import conditions
from memtui.core.asset_keys import memory_key
from memtui.core.deliverable import ONLY_WHEN_RELEVANT
from memtui.distill.triggers import past_calls, triggers
from memtui.records import Evidence, Kind, Memory, Origin, Relation, Role, Scope, Status
from memtui.review.effect import effect_of
from memtui.review.review import links_to_show
from memtui.sources import registry
from memtui.store import Store
from memtui.text import ago, one_line, short_age, short_path
from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.panes.sharing_card import sharing_facts, usage_facts

STATUS_WORDS = {
    Status.PENDING: "proposed",
    Status.APPROVED: "approved",
    Status.REJECTED: "rejected",
    Status.SUPERSEDED: "replaced",
    Status.ARCHIVED: "archived",
}

_SHOWN_QUOTES = 10
_SHOWN_VERSIONS = 6
_SHOWN_REPEATS = 3
_CONTEXT = 50  # characters on each side of a quote
_EFFECT_COLOURS = {True: look.GOOD, False: look.WARNING, None: look.MUTED}
_KINDS = {
    Origin.REPEATED: ("habit", look.ACCENT),
    Origin.LEARNED: ("lesson", look.GOOD),
    Origin.NOTED: ("note", look.GOOD),
    Origin.OBSERVED: ("observed", look.MUTED),
}
# The headline of a memory that has quotes. "in 3 sessions, with Codex" follows it.
_QUOTED_ORIGINS = {
    Origin.REPEATED: "You asked for this",
    Origin.LEARNED: "Your agent found this out",
    Origin.ACCEPTED: "You accepted this",
    Origin.OBSERVED: "This ran",
    Origin.SUGGESTED: "An agent proposed this",
}
_OTHER_ORIGINS = {
    Origin.ADDED: "You added this",
    Origin.NOTED: "An agent wrote this into its own memory",
    Origin.MOVED: "You moved this out of an agent's file",
    Origin.SHARED: "You approved this in several projects",
    Origin.IMPORTED: "This was imported",
}


def memory_row(pane: Pane[Any], memory: Memory, *, tail: str = "", note: str = "") -> Content:
    """Its kind, in how many sessions it came up, its text and its age. Any doubt stands below."""
    store = pane.store
    kind, style = kind_of(memory)
    sessions = store.findings.sessions_quoted([memory.id]).get(memory.id, 0) if memory.times > 1 else 1
    if not memory.status.is_living:
        kind, style = STATUS_WORDS[memory.status], look.MUTED
    if memory.scope is Scope.GLOBAL:
        text = look.line(memory.text) + look.plain(" (all projects)", look.MUTED)
    else:
        text = pane.project_tag(memory.project_id) + look.line(memory.text)
    note = note or " ".join(_doubts(store, memory))
    return look.Row(look.kind_and_count(kind, sessions, style), text, tail or short_age(memory.said_at), note)


def kind_of(memory: Memory) -> tuple[str, str]:
    """One word for a list, and its style. Preferences, conventions and constraints are all rules."""
    if memory.origin in _KINDS:
        return _KINDS[memory.origin]
    return memory.kind if memory.kind in (Kind.DECISION, Kind.FACT) else "rule", look.PRIMARY


def memory_card(store: Store, memory: Memory) -> tuple[str, list[Content]]:
    key, evidence = memory_key(memory.id), store.memories.evidence(memory.id)
    blocks = [look.plain(memory.text, "bold")]
    if facts := _facts(store, memory) + sharing_facts(store, memory.project_id, key):
        blocks.append(look.lines(facts))
    blocks += quotes(store, memory, _SHOWN_QUOTES)
    if len(evidence) > _SHOWN_QUOTES:
        blocks.append(look.keys(("enter", f"lists all {len(evidence):,} quotes")))
    if memory.kind is Kind.DECISION:
        from memtui.distill.layers.page_ties import pages_on_memories  # its parsers would hold up the first screen

        pages = pages_on_memories(store, memory.project_id, [memory])
        blocks += look.sections({"Wiki": [page.title for page, _ in pages]})
    place = "all projects" if memory.scope is Scope.GLOBAL else store.projects.get(memory.project_id).name
    about = {"Kind": f"{STATUS_WORDS[memory.status]} {memory.kind}, for {place}"}
    if memory.status is not Status.PENDING:
        about |= usage_facts(store, memory.project_id, key)
    blocks.append(look.table(about))
    if memory.version > 1 or not evidence:
        blocks.append(look.lines([look.heading("History"), *_history(store, memory)]))
    return _headline(memory, evidence), blocks + _delivery(memory)


def track_record(memory: Memory, store: Store) -> list[Content]:
    """What its trigger would have done in past sessions, and whether it worked. Both go through thousands of calls."""
    if not store.memories.many([memory.id]):  # deleted since its card was drawn
        return []
    found = conditions.of_memory(memory.trigger, memory.origin) if memory.status.is_living else []
    preview = past_calls.preview(store, found, past_calls.reach_of(memory))
    tried = [look.plain(preview.summary(), look.MUTED)] if preview.searched else []
    return tried + _effect(store, memory)


def quotes(store: Store, memory: Memory, most: int) -> list[Content]:
    """The words that it came from, the newest first."""
    evidence = store.memories.evidence(memory.id)
    several_agents = len({each.agent for each in evidence}) > 1  # a single one is named in the headline
    found = [_quote(store, each, with_agent=several_agents) for each in evidence[:most]]
    if in_file := store.instructions.evidence(memory_id=memory.id):
        found.append(look.quote(in_file.quote, source=f"{short_path(in_file.path)}:{in_file.line}"))
    return found


def _headline(memory: Memory, evidence: Sequence[Evidence]) -> str:
    if memory.origin in _OTHER_ORIGINS:
        return _OTHER_ORIGINS[memory.origin]
    opening = _QUOTED_ORIGINS.get(memory.origin, "You said this")
    if not evidence:
        return opening
    sessions = len({each.session_id for each in evidence})
    *others, last = sorted({registry.title(each.agent) for each in evidence})
    agents = f"{len(others) + 1} agents" if len(others) > 1 else " and ".join([*others, last])
    if sessions == 1:
        return f"{opening} in a session with {agents}"
    return f"{opening} in {sessions:,} sessions, with {agents}"


def _quote(store: Store, evidence: Evidence, *, with_agent: bool) -> Content:
    """The quote among the words around it, with whose it is and when."""
    before, _, after = store.turns.get(evidence.turn_id).text.partition(evidence.quote)
    lead = one_line(before[::-1][: 2 * _CONTEXT], _CONTEXT)[::-1]
    trail = one_line(after[: 2 * _CONTEXT], _CONTEXT)
    if lead and before[-1].isspace():
        lead += " "
    if trail and after[0].isspace():
        trail = f" {trail}"
    source = [registry.title(evidence.agent)] if with_agent else []
    if not evidence.role.is_human and evidence.role is not Role.TOOL:
        source.append("the agent's words")
    return look.quote(f"{lead}{evidence.quote}{trail}", evidence.quote, " · ".join([*source, ago(evidence.at)]))


def _doubts(store: Store, memory: Memory) -> list[str]:
    if memory.stale:
        return [f"Out of date: {memory.stale}"]
    return store.doubts.of(memory.id) if memory.status is Status.PENDING else []


def _facts(store: Store, memory: Memory) -> list[Content]:
    facts = [look.labelled("Doubt", doubt, look.WARNING) for doubt in store.doubts.of(memory.id)]
    if memory.stale:
        facts.append(look.labelled("Out of date", memory.stale, look.WARNING))
    for link in links_to_show(store, memory):
        other = store.memories.get(link.older if link.newer == memory.id else link.newer)
        label = _relation(link.relation, memory, other, link.newer == memory.id)
        facts.append(look.labelled(label, f"“{other.text}”", look.WARNING))
    named = {
        "About": memory.context,
        "Because": "" if memory.rationale in memory.text else memory.rationale,
        "Instead of": memory.alternative,
    }
    return facts + [look.labelled(label, text) for label, text in named.items() if text]


def _effect(store: Store, memory: Memory) -> list[Content]:
    effect = effect_of(store, memory.id)
    if not effect.times_given or memory.origin is Origin.OBSERVED:
        return []
    verdict = look.plain(effect.verdict, _EFFECT_COLOURS[effect.worked])
    sent = [" · ".join(filter(None, [ago(each.at), registry.title(each.agent), each.why])) for each in effect.latest]
    repeats = [repeat.evidence for repeat in effect.repeats[:_SHOWN_REPEATS]]
    return [
        look.lines([look.heading("Did it work?"), verdict, *(look.plain(line, look.MUTED) for line in sent)]),
        *(
            look.quote(said.quote, source=f"said again to {registry.title(said.agent)} {ago(said.at)}")
            for said in repeats
        ),
    ]


def _delivery(memory: Memory) -> list[Content]:
    """What approving it does in the agent, beyond a line at the start of a session."""
    sentences = triggers.explain(memory.trigger, memory.origin)
    if memory.origin in ONLY_WHEN_RELEVANT:
        sentences.insert(0, "Not sent when a session starts, but with a relevant prompt.")
    return [look.plain(" ".join(sentences))] if sentences and memory.status.is_living else []


def _relation(relation: Relation, memory: Memory, other: Memory, is_newer: bool) -> str:
    if relation is Relation.SAME:
        return "Repeats"
    if is_newer:
        return "Replaced" if other.status is Status.SUPERSEDED else "Replaces"
    return "Replaced by" if memory.status is Status.SUPERSEDED else "Later you said"


def _history(store: Store, memory: Memory) -> list[Content]:
    versions = store.memories.versions(memory.id)
    entries = []
    for before, version in zip([None, *versions], versions, strict=False):
        changes = [
            f"was “{one_line(getattr(before, name), 120)}”" if name == "text" else f"{getattr(version, name)}"
            for name in ("text", "kind", "scope")
            if before and getattr(before, name) != getattr(version, name)
        ]
        entry = f"{version.change} {ago(version.at)}" + (f": {', '.join(changes)}" if changes else "")
        entries.append(look.labelled(f"v{version.number}", entry))
    return entries[::-1][:_SHOWN_VERSIONS]
