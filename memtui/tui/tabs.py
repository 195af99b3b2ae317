"""The tabs, and the lists that `[` and `]` step through in each."""

from collections.abc import Mapping, Sequence

from memtui.tui.panes.agents import Agents
from memtui.tui.panes.base import View
from memtui.tui.panes.code import Code
from memtui.tui.panes.inbox import Inbox
from memtui.tui.panes.instructions import Instructions
from memtui.tui.panes.kept_files import KeptFiles
from memtui.tui.panes.layers import Dossiers, Persona, Scenarios
from memtui.tui.panes.library import Library
from memtui.tui.panes.loadouts import Loadouts
from memtui.tui.panes.memories import Approved, Retired
from memtui.tui.panes.overview import Dashboard
from memtui.tui.panes.packs import Packs
from memtui.tui.panes.sessions import Sessions
from memtui.tui.panes.skills import Skills
from memtui.tui.panes.wiki import Wiki

Tabs = Mapping[str, Sequence[type[View]]]

TABS: Tabs = {
    "Inbox": [Inbox],
    "Memories": [Approved, Scenarios, Dossiers, Instructions, Retired],
    "Sessions": [Sessions],
    "Skills": [Skills],
    "Persona": [Persona],
    "Code": [Code],
    "Wiki": [Wiki],
    "Packs": [Packs, KeptFiles],
    "Hub": [Library, Dashboard, Loadouts, Agents],
}
