"""Each agent's own folders, and the variables that move them."""

import os
from pathlib import Path

from memtui.sources import wsl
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
    "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", ""),
    "cline": ("CLINE_DIR", "~/.cline", ""),
}
# Every variable that a reader looks at.
VARIABLES = (
    *(variable for variable, _, _ in _HOMES.values()),
    "XDG_DATA_HOME", "OPENCODE_DB", "CURSOR_DATA_DIR", "OPENCLAW_HOME", "OPENCLAW_CONFIG_PATH",
    "PI_CODING_AGENT_SESSION_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR", "AIDER_CHAT_HISTORY_FILE",
)  # fmt: skip


def environment() -> dict[str, str]:
    """What a login service needs in order to find the same logs as this process."""
    variables = {name: os.environ[name] for name in VARIABLES if os.environ.get(name)}
    if profile := wsl.windows_profile():  # a service does not get Windows' PATH
        variables |= {"WSL_DISTRO_NAME": os.environ["WSL_DISTRO_NAME"], "APPDATA": str(profile / "AppData/Roaming")}
    return variables


def home_of(agent: str, default: str = "") -> Path:
    """`default` is another folder that the agent has used when its variable is not set."""
    variable, usual, below = _HOMES[agent]
    folder = default or usual
    if agent == "openclaw":  # OPENCLAW_HOME stands in for the user's home
        folder = str(configured("OPENCLAW_HOME", "~") / folder.removeprefix("~/"))
    return configured(variable, folder) / below


def openclaw_config_folder() -> Path | None:
    """The folder of a configuration file that was moved, where OpenClaw may keep its state too."""
    return configured("OPENCLAW_CONFIG_PATH", "").parent if os.environ.get("OPENCLAW_CONFIG_PATH") else None
