"""Each agent's own folder, and the variables that move it."""

from pathlib import Path

from memtui.sources.places import configured

# By agent: the variable, the folder that it stands for by default, and the way from there to the agent's home.
_HOMES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", ""),
    "codex": ("CODEX_HOME", "~/.codex", ""),
    "copilot-cli": ("COPILOT_HOME", "~/.copilot", ""),
    "hermes": ("HERMES_HOME", "~/.hermes", ""),
    "gemini-cli": ("GEMINI_CLI_HOME", "~", ".gemini"),
    "cursor": ("CURSOR_CONFIG_DIR", "~/.cursor", ""),
    "codebuddy": ("CODEBUDDY_CONFIG_DIR", "~/.codebuddy", ""),
    "openclaw": ("OPENCLAW_STATE_DIR", "~/.openclaw", ""),
    "opencode": ("XDG_CONFIG_HOME", "~/.config", "opencode"),
}
VARIABLES = (*(variable for variable, _, _ in _HOMES.values()), "XDG_DATA_HOME")


def home_of(agent: str, default: str = "") -> Path:
    """`default` is another folder that the agent has used when its variable is not set."""
    variable, usual, below = _HOMES[agent]
    return configured(variable, default or usual) / below
