"""The six tabs, and the lists in each."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memtui.tui.panes.base import Pane

# Each list's title, and its "module:class" in `panes`. Importing them all would double the time to the first screen.
TABS = {
    "Inbox": {"Inbox": "inbox:Inbox"},
    "Memory": {
        "Memories": "memories:Memories",
        "Agents' files": "instructions:Instructions",
        "Skills": "skills:Skills",
        "Persona": "persona:Persona",
    },
    "History": {"Sessions": "sessions:Sessions", "Dossiers": "dossiers:Dossiers"},
    "Project": {"Code": "code:Code", "Wiki": "wiki:Wiki"},
    "Export": {"Context": "packs:Packs", "Synced files": "synced_files:SyncedFiles"},
    "Hub": {
        "Overview": "overview:OverviewPane",
        "Agents": "agents:Agents",
        "Loadouts": "loadouts:Loadouts",
        "Teams": "teams:Teams",
        "Backups": "backups:Backups",
    },
}
TAB_OF = {title: tab for tab, titles in TABS.items() for title in titles}


def siblings(title: str) -> list[str]:
    """The titles of all lists in the same tab."""
    return list(TABS[TAB_OF[title]])


def pane_class(title: str) -> "type[Pane[Any]]":
    module, _, name = TABS[TAB_OF[title]][title].partition(":")
    found: type[Pane[Any]] = getattr(importlib.import_module(f"memtui.tui.panes.{module}"), name)
    return found
