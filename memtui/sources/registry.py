"""The agents that memtui reads."""

from memtui.sources.claude_code import ClaudeCode
from memtui.sources.codex import Codex
from memtui.sources.protocol import Source

SOURCES: tuple[Source, ...] = (ClaudeCode(), Codex())


def title(agent: str) -> str:
    return next((source.title for source in SOURCES if source.agent == agent), agent)
