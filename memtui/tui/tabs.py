"""The tabs, and the panes that `[` and `]` step through in each."""

from collections.abc import Mapping, Sequence
from typing import Any

from memtui.tui.panes.agents import Agents
from memtui.tui.panes.base import Pane
from memtui.tui.panes.code import Code
from memtui.tui.panes.instructions import Instructions
from memtui.tui.panes.layers import Dossiers, Persona, Scenarios
from memtui.tui.panes.memories import Approved, Inbox, Retired
from memtui.tui.panes.packs import Packs
from memtui.tui.panes.sessions import Sessions
from memtui.tui.panes.skills import Skills
from memtui.tui.panes.wiki import Wiki

Tabs = Mapping[str, Sequence[type[Pane[Any]]]]

TABS: Tabs = {
    "Inbox": [Inbox],
    "Memories": [Approved, Scenarios, Dossiers, Instructions, Retired],
    "Sessions": [Sessions],
    "Skills": [Skills],
    "Persona": [Persona],
    "Code": [Code],
    "Wiki": [Wiki],
    "Packs": [Packs],
    "Agents": [Agents],
}
