"""Whether each connection still stands. Other tools rewrite agents' settings, and a hook that is gone fails silently.

The app asks every second, so files are searched as text, and only when they have changed.
"""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memtui import files
from memtui.deliver.connect.agents import AGENTS, Agent
from memtui.deliver.connect.receipts import SETUP_VERSION, Receipt, receipt_of
from memtui.text import short_path

_HOOK = re.compile(r"""memtui['"\\]*,? "?hook\b""")
_SERVER = re.compile(r"""["'\s]--agent\b""")
_HOOKS_OFF = re.compile(r'"disableAllHooks"\s*:\s*true|^\[features\][^\[]*^(?:codex_)?hooks\s*=\s*false', re.MULTILINE)
_LARGEST_FILE = 16 * 2**20


@dataclass(frozen=True)
class Ailment:
    agent: str  # as `memtui connect` names it
    title: str
    cause: str
    is_dead: bool = True  # and not merely older than this memtui
    by_hand: str = ""  # the remedy, if connecting again is none

    @property
    def remedy(self) -> str:
        return self.by_hand or f"run `memtui connect {self.agent}`"


@dataclass(frozen=True)
class Contents:
    hooks: int
    has_server: bool
    hooks_are_off: bool


def ailments() -> list[Ailment]:
    found = (_examine(agent, receipt) for agent in AGENTS if (receipt := receipt_of(agent.key)))
    return [ailment for ailment in found if ailment]


def contents(text: str) -> Contents:
    has_server = "memtui" in text and _SERVER.search(text) is not None
    return Contents(len(_HOOK.findall(text)), has_server, _HOOKS_OFF.search(text) is not None)


def _examine(agent: Agent, receipt: Receipt) -> Ailment | None:
    if receipt.program and not os.path.exists(receipt.program):
        return Ailment(agent.name, agent.title, f"it runs {short_path(receipt.program)}, which is gone")
    for path, trace in receipt.traces.items():
        now, place = _contents_of(path), short_path(path)
        if now is None:
            continue
        if now.hooks < trace.hooks:
            share = "some of memtui's hooks" if now.hooks else "memtui's hooks"
            return Ailment(agent.name, agent.title, f"{share} are gone from {place}")
        if trace.has_server and not now.has_server:
            return Ailment(agent.name, agent.title, f"memtui's MCP server is gone from {place}")
        if receipt.version < SETUP_VERSION and not (now.hooks or now.has_server):
            return Ailment(agent.name, agent.title, f"memtui is gone from {place}")
        if now.hooks_are_off:
            remedy = f"switch hooks on there, or run `memtui disconnect {agent.name}`"
            return Ailment(agent.name, agent.title, f"{place} switches all hooks off", by_hand=remedy)
    if receipt.version < SETUP_VERSION:
        return Ailment(agent.name, agent.title, "it was connected by an older memtui, which set up less", is_dead=False)
    return None


def _contents_of(path: str) -> Contents | None:
    """None if the file cannot be read, which says nothing about the connection."""
    try:
        stat = os.stat(path)
        return _read(path, stat.st_mtime_ns, stat.st_size) if stat.st_size <= _LARGEST_FILE else None
    except FileNotFoundError:
        return contents("")
    except OSError:
        return None


@lru_cache(maxsize=32)
def _read(path: str, *_cache_key: int) -> Contents:
    return contents(files.decode(Path(path).read_bytes()))
