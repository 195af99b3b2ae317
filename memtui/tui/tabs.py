"""The tabs, and the lists that `[` and `]` step through in each."""

import importlib

from memtui.tui.panes.base import View

# By title, "module:class". All that they import takes longer than the rest of the start, so each loads when needed.
TABS = {
    "Inbox": {"Inbox": "inbox:Inbox"},
    "Memories": {
        "Approved": "memories:Approved",
        "Scenarios": "layers:Scenarios",
        "Dossiers": "layers:Dossiers",
        "Agents' files": "instructions:Instructions",
        "Retired": "memories:Retired",
    },
    "Sessions": {"Sessions": "sessions:Sessions"},
    "Skills": {"Skills": "skills:Skills"},
    "Persona": {"Persona": "layers:Persona"},
    "Code": {"Code": "code:Code"},
    "Wiki": {"Wiki": "wiki:Wiki"},
    "Packs": {"Pack": "packs:Packs", "Kept files": "kept_files:KeptFiles"},
    "Hub": {
        "Library": "library:Library",
        "Overview": "overview:Dashboard",
        "Loadouts": "loadouts:Loadouts",
        "Agents": "agents:Agents",
        "Teams": "teams:Teams",
        "Backups": "backups:Backups",
    },
}


def view_titled(title: str) -> type[View]:
    module, _, name = next(views[title] for views in TABS.values() if title in views).partition(":")
    view: type[View] = getattr(importlib.import_module(f"memtui.tui.panes.{module}"), name)
    return view


def import_all() -> None:
    for views in TABS.values():
        for title in views:
            view_titled(title)
