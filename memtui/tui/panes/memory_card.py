"""A memory beside its evidence."""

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
from memtui.text import ago, one_line, plural, short_path
from memtui.tui import look
from memtui.tui.panes.sharing_card import sharing_facts

_SHOWN_QUOTES = 4
_SHOWN_VERSIONS = 6
_CONTEXT = 70
_EFFECT_COLOURS = {True: look.GOOD, False: look.WARNING, None: look.MUTED}
_ORIGINS = {
    Origin.REPEATED: "You keep having to say this.",
    Origin.LEARNED: "Your agent found this out while working. These are its words.",
    Origin.NOTED: "An agent wrote this into its own memory.",
    Origin.MOVED: "You moved this out of a file. Agents get it only when it is relevant.",
    Origin.ACCEPTED: "You accepted this from the agent.",
    Origin.OBSERVED: "Seen in what your agents ran.",
    Origin.SHARED: "You approved this in several projects.",
    Origin.SUGGESTED: "An agent asked for this to be remembered.",
}


def memory_card(store: Store, memory: Memory) -> tuple[str, list[Content]]:
    place = "all projects" if memory.scope is Scope.GLOBAL else store.projects.get(memory.project_id).name
    verb = "seen" if memory.origin is Origin.OBSERVED else "said"
    title = " · ".join([memory.kind, place, *([f"{verb} {memory.times} times"] if memory.times > 1 else [])])
    blocks = [look.plain(memory.text, "bold")]
    if facts := _facts(store, memory) + sharing_facts(store, memory.project_id, memory_key(memory.id)):
        blocks.append(look.lines(facts))
    evidence = store.memories.evidence(memory.id)
    for item in evidence[:_SHOWN_QUOTES]:
        blocks += quoted(store, item)
    if source := store.instructions.evidence(memory_id=memory.id):
        blocks += [look.plain(f"{short_path(source.path)}:{source.line}", look.MUTED), look.quote(source.quote)]
    if len(evidence) > _SHOWN_QUOTES:
        blocks.append(look.plain(f"and {plural(len(evidence) - _SHOWN_QUOTES, 'more quote')}", look.MUTED))
    if memory.kind is Kind.DECISION:
        from memtui.distill.layers.page_ties import pages_on_memories  # its parsers would hold up the first screen

        blocks += look.sections(
            {"Wiki": [page.title for page, _ in pages_on_memories(store, memory.project_id, [memory])]}
        )
    if memory.origin is not Origin.OBSERVED and (effect := effect_of(store, memory.id)).times_given:
        blocks.append(look.plain(effect.verdict, _EFFECT_COLOURS[effect.worked]))
    if memory.version > 1 or not evidence:
        blocks.append(look.lines([look.heading("History"), *_history(store, memory)]))
    return title, blocks


def quoted(store: Store, evidence: Evidence) -> list[Content]:
    """Who said it and when, then the quote among the words around it."""
    whose = "" if evidence.role.is_human else " · a tool call" if evidence.role is Role.TOOL else " · the agent's words"
    before, _, after = store.turns.get(evidence.turn_id).text.partition(evidence.quote)
    lead = one_line(before[::-1][: 2 * _CONTEXT], _CONTEXT)[::-1] + " " * before[-1:].isspace()
    trail = " " * after[:1].isspace() + one_line(after[: 2 * _CONTEXT], _CONTEXT)
    return [
        look.plain(f"{registry.title(evidence.agent)} · {ago(evidence.at)}{whose}", look.MUTED),
        look.quote(f"{lead}{evidence.quote}{trail}", evidence.quote),
    ]


def _facts(store: Store, memory: Memory) -> list[Content]:
    facts = [look.plain(_ORIGINS[memory.origin], look.MUTED)] if memory.origin in _ORIGINS else []
    facts += [look.labelled("Doubt", doubt, look.WARNING) for doubt in store.doubts.of(memory.id)]
    if memory.stale:
        facts.append(look.labelled("Stale", memory.stale, look.WARNING))
    if not memory.status.is_living:
        facts.append(look.labelled("Status", memory.status, look.WARNING))
    for link in links_to_show(store, memory):
        other = store.memories.get(link.older if link.newer == memory.id else link.newer)
        label = _relation(link.relation, memory, other, link.newer == memory.id)
        facts.append(look.labelled(label, f"“{other.text}”", look.WARNING))
    named = {
        "About": memory.context,
        "Because": "" if memory.rationale in memory.text else memory.rationale,
        "Instead of": memory.alternative,
    }
    return facts + [look.labelled(label, text) for label, text in named.items() if text] + _delivery(store, memory)


def _delivery(store: Store, memory: Memory) -> list[Content]:
    """What approving it does in the agent, beyond a line in the pack."""
    sentences = triggers.explain(memory.trigger, memory.origin)
    if memory.origin in ONLY_WHEN_RELEVANT:
        sentences.insert(0, "Not loaded at the start: it comes with a prompt that it bears on.")
    if not sentences or not memory.status.is_living:
        return []
    lines = [look.plain(" ".join(sentences))]
    found = conditions.of_memory(memory.trigger, memory.origin)
    preview = past_calls.preview(store, found, past_calls.reach_of(memory))
    if preview.searched:
        lines.append(look.plain(preview.summary(), look.MUTED))
    return lines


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
