"""Who the user is and how they work, from approved memories alone. Each line is a memory."""

import re
from functools import lru_cache

from memtui.records import Kind, Memory, Origin
from memtui.store import Store

SECTIONS = ("About", "Stack", "Habits", "Working style", "Preferences")
ABOUT, STACK, HABITS, WORKING_STYLE, PREFERENCES = SECTIONS

_STACK = re.compile(
    r"\b(?:python|typescript|javascript|golang|rust|java|kotlin|swift|ruby|php|react|vue|svelte|django|rails|node"
    r"|postgres\w*|sqlite|mysql|docker|kubernetes|pnpm|npm|yarn|bun|uv|pip|poetry|pytest|vitest|jest|macos|linux"
    r"|windows|wsl|zsh|fish|n?vim|neovim)\b",
    re.IGNORECASE,
)
_WAY_OF_WORKING = re.compile(
    r"\b(?:ask\w*|tell|show|explain\w*|answers?|repl(?:y|ies)|summar\w+|plan\w*|review\w*|commits?|push|myself"
    r"|yourself|before|first|you|concise|brief|step)\b",
    re.IGNORECASE,
)


def persona(store: Store, project_id: int | None) -> dict[str, list[Memory]]:
    """By section: what holds everywhere, and the habits and preferences of the project (None: of any)."""
    sections: dict[str, list[Memory]] = {name: [] for name in SECTIONS}
    for memory in store.memories.personal(project_id):
        if memory.origin is not Origin.LEARNED:  # a lesson is about the code, even when it holds everywhere
            sections[section_of(memory)].append(memory)
    return {name: sorted(memories, key=lambda m: (-m.times, m.id)) for name, memories in sections.items() if memories}


@lru_cache(maxsize=2**14)
def section_of(memory: Memory) -> str:
    if memory.pinned_topic in SECTIONS:
        return memory.pinned_topic
    if memory.origin is Origin.REPEATED:
        return HABITS
    if memory.origin is Origin.OBSERVED or _STACK.search(memory.text):
        return STACK
    if memory.kind is Kind.FACT:
        return ABOUT
    return WORKING_STYLE if _WAY_OF_WORKING.search(memory.text) else PREFERENCES
