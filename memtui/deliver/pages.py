"""The upper layers as marked Markdown, for people and agents to read."""

from collections.abc import Iterable, Mapping, Sequence

from memtui.core import marker
from memtui.deliver.inert import inert
from memtui.deliver.items import memory_line
from memtui.distill.layers import scenarios
from memtui.distill.layers.dossiers import Dossier
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Memory
from memtui.sources import registry
from memtui.store import Store
from memtui.text import day, one_line

_RAW = "(quoted from raw history, not reviewed)"
_LISTED = 8
_QUOTED = 4


def persona_page(sections: Mapping[str, Sequence[Memory]]) -> str:
    return _page("Persona", {name: [memory_line(memory) for memory in memories] for name, memories in sections.items()})


def scenario_page(store: Store, scenario: Scenario, *, with_history: bool = True) -> str:
    sessions, files = scenarios.behind(store, scenario) if with_history else ([], [])
    said = (f"{day(s.ended_at)}, {registry.title(s.agent)} {s.native_id}" for s in sessions[:_LISTED])
    sections = {"Note": _list([scenario.note]), "Memories": [memory_line(memory) for memory in scenario.memories]}
    return _page(scenario.name, sections | {"Sessions": _list(said), "Files": _list(files)})


def dossier_page(dossier: Dossier, waiting: Sequence[Memory] = ()) -> str:
    """`waiting` are proposals, which only the user may be shown."""
    quoted = [] if waiting else dossier.statements[:_QUOTED]
    return _page(
        f"{dossier.entity.name} ({dossier.entity.kind})",
        {
            "Note": _list([dossier.note]),
            **{name: list(map(memory_line, memories)) for name, memories in dossier.sections.items()},
            "Waiting in the Inbox (not reviewed)": _list(f"{memory.id}: {memory.text}" for memory in waiting[:_LISTED]),
            f"What fixed it before {_RAW}": _list(f"{day(m.at)}: {m.fix}" for m in dossier.fixes[:_LISTED]),
            f"Mentions {_RAW}": _list(f"{day(m.at)}: {one_line(m.quote, 200)}" for m in quoted),
            "Related": _list(f"{entity.name} ({entity.kind})" for entity in dossier.related),
        },
    )


def _list(texts: Iterable[str]) -> list[str]:
    return [f"- {inert(text)}" for text in texts if text]


def _page(title: str, sections: Mapping[str, Sequence[str]]) -> str:
    parts = ("\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines)
    return marker.wrap("\n\n".join([f"# {inert(title)}", *parts]))
