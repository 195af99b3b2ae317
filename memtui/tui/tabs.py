"""The tabs, and the panes that `[` and `]` step through in each."""

from collections.abc import Mapping, Sequence
from typing import Any

from memtui.tui.panes.base import Pane
from memtui.tui.panes.memories import Approved, Inbox, Retired
from memtui.tui.panes.sessions import Sessions

Tabs = Mapping[str, Sequence[type[Pane[Any]]]]

TABS: Tabs = {
    "Inbox": [Inbox],
    "Memories": [Approved, Retired],
    "Sessions": [Sessions],
}
