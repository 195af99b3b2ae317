"""Approved memories grouped by topic. The command line calls a topic a scenario."""

from typing import Any

from textual.content import Content

from memtui.distill.layers import page_ties, scenarios
from memtui.distill.layers.scenarios import Scenario
from memtui.records import Memory
from memtui.review import layers
from memtui.sources import registry
from memtui.store import Store
from memtui.text import ago, one_line, plural
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.base import Pane
from memtui.tui.screens.conversation import open_evidence

_SHOWN_SESSIONS = 8


def grouped(context: AppContext, query: str) -> list[Scenario | Memory]:
    """Each topic, followed by its memories. A query keeps those that have it in their text or their topic's name."""
    rows: list[Scenario | Memory] = []
    for project in context.projects():
        for topic in scenarios.scenarios(context.store, project.id):
            matching = [each for each in topic.memories if query.casefold() in f"{topic.name}\n{each.text}".casefold()]
            if matching:
                rows += [topic, *matching]
    return rows


def topic_row(pane: Pane[Any], topic: Scenario) -> Content:
    return pane.project_tag(topic.project_id) + look.line(topic.name, f"bold {look.ACCENT}")


def topic_card(store: Store, topic: Scenario) -> tuple[str, list[Content]]:
    sessions, files = scenarios.behind(store, topic)
    pages = page_ties.pages_on_memories(store, topic.project_id, topic.memories)
    parts = {
        "Your note": [topic.note],
        "Sessions": [
            f"{registry.title(session.agent)} · {ago(session.ended_at)} · {one_line(session.first_prompt, 50)}"
            for session in sessions[:_SHOWN_SESSIONS]
        ],
        "Files": files,
        "Wiki": [page.title for page, _ in pages],
    }
    keys = look.keys(("e", "rename"), ("w", "write a note"), ("enter", "go to a quote"))
    return f"{plural(len(topic.memories), 'memory')} on {topic.name}", [keys, *look.sections(parts)]


def rename(pane: Pane[Any], topic: Scenario) -> None:
    def save(name: str) -> None:
        pane.context.done(f"Renamed to {layers.rename_scenario(pane.store, topic, name)}")

    pane.edit("Name of the topic", topic.name, save)


def edit_note(pane: Pane[Any], topic: Scenario) -> None:
    pane.edit("Your note", topic.note, pane.saving(lambda note: layers.note_scenario(pane.store, topic, note)))


def open_evidence_of(pane: Pane[Any], topic: Scenario) -> None:
    newest = [quote for memory in topic.memories for quote in pane.store.memories.evidence(memory.id)[:1]]
    open_evidence(pane.app, pane.context, newest)
