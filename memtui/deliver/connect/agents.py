"""The agents that can be connected, and what goes into each one's files."""

import json
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memtui.core import dialects
from memtui.deliver.connect import launch
from memtui.deliver.connect.settings_files import Entry
from memtui.errors import MemtuiError
from memtui.sources import registry
from memtui.sources.agent_homes import home_of
from memtui.sources.places import configured

Wanted = dict[Path, list[Entry] | str]  # entries in a file of the user's, or the whole of a file of ours

_START_SECONDS, _SECONDS = 10, 5
_CLAUDE_TOOLS = "Bash|Edit|MultiEdit|Write|NotebookEdit|Read"
_ALL = "the pack, memories on a prompt, reminders before a call, MCP and Skills"
_NO_PROMPTS = "the pack, reminders before a call, MCP and Skills"


@dataclass(frozen=True)
class Agent:
    name: str  # on the command line, and its program's
    wanted: Callable[["Agent"], Wanted]
    gets: str
    skill_folders: tuple[str, ...]  # in a project; it reads any of them
    next_step: str
    has_hooks: bool = True

    @property
    def key(self) -> str:
        """Its name in the store."""
        return dialects.AGENTS[self.name]

    @property
    def title(self) -> str:
        return registry.title(self.key)

    def home(self) -> Path:
        if (
            self.name == "cursor"
        ):  # the editor reads its hooks here, wherever the variable moves its command line's files
            return Path.home() / ".cursor"
        return home_of(dialects.AGENTS[self.name])

    @property
    def is_found(self) -> bool:
        return self.home().is_dir() or shutil.which(self.name) is not None

    def command(self, *options: str) -> str:
        return shlex.join([*launch.hook_arguments(self.name), *options])

    def server(self) -> dict[str, object]:
        program, *arguments = launch.program()
        return {"command": program, "args": [*arguments, "mcp", "--agent", self.key], "env": launch.environment()}


def agent_named(name: str) -> Agent:
    for agent in AGENTS:
        if name.lower() in (agent.name, agent.key):
            return agent
    raise MemtuiError(f"memtui cannot connect “{name}”. Choose one of {', '.join(agent.name for agent in AGENTS)}.")


def _grouped(agent: Agent, matchers: dict[str, str], unit: int = 1, **extra: str) -> list[Entry]:
    """Claude Code's form of hooks, which others took over. `unit` is the agent's timeout for one second."""
    entries = []
    for event, matcher in matchers.items():
        timeout = unit * (_START_SECONDS if event.endswith("Start") else _SECONDS)
        hooks = {"hooks": [{**extra, "type": "command", "command": agent.command(), "timeout": timeout}]}
        entries.append(Entry(("hooks", event), {"matcher": matcher, **hooks} if matcher else hooks, listed=True))
    return entries


def _claude_events(tools: str) -> dict[str, str]:
    return {"SessionStart": "", "UserPromptSubmit": "", "PreToolUse": tools}


def _stdio(agent: Agent, **extra: object) -> list[Entry]:
    return [Entry(("mcpServers", "memtui"), {"type": "stdio", **agent.server(), **extra})]


def _first_there(*paths: Path) -> Path:
    """A second file would hide the user's."""
    return next((path for path in paths if path.exists()), paths[0])


def _claude(agent: Agent) -> Wanted:
    return {
        agent.home() / "settings.json": _grouped(agent, _claude_events(_CLAUDE_TOOLS) | {"SubagentStart": ""}),
        configured("CLAUDE_CONFIG_DIR", "~") / ".claude.json": _stdio(agent),
    }


def _codex(agent: Agent) -> Wanted:
    return {
        agent.home() / "hooks.json": _grouped(agent, _claude_events("Bash|Edit|Write")),
        agent.home() / "config.toml": [Entry(("mcp_servers", "memtui"), agent.server())],
    }


def _cursor(agent: Agent) -> Wanted:
    events = {"sessionStart": _START_SECONDS, "preToolUse": _SECONDS, "preCompact": _SECONDS, "postToolUse": _SECONDS}
    hooks = [Entry(("hooks", e), {"command": agent.command(), "timeout": s}, listed=True) for e, s in events.items()]
    return {
        agent.home() / "hooks.json": [Entry(("version",), 1, shared=True), *hooks],
        agent.home() / "mcp.json": _stdio(agent),
    }


def _gemini(agent: Agent) -> Wanted:
    events = {"SessionStart": "", "BeforeAgent": "", "BeforeTool": "run_shell_command|write_file|replace|read_file"}
    server = Entry(("mcpServers", "memtui"), agent.server())
    return {agent.home() / "settings.json": [*_grouped(agent, events, 1000, name="memtui"), server]}


def _copilot(agent: Agent) -> Wanted:
    # Any exit code but 0 denies the call, also the shell's own if memtui is ever uninstalled.
    hooks = {
        event: [{"type": "command", "command": f"{agent.command('--event', event)} || true", "timeoutSec": seconds}]
        for event, seconds in {"sessionStart": _START_SECONDS, "preToolUse": _SECONDS}.items()
    }
    return {
        agent.home() / "hooks/memtui.json": json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n",
        agent.home() / "mcp-config.json": _stdio(agent, tools=["*"]),
    }


def _opencode(agent: Agent) -> Wanted:
    plugin = Path(__file__).with_name("opencode.js").read_text()
    command = [*launch.program(), "mcp", "--agent", agent.key]
    server = {"type": "local", "command": command, "environment": launch.environment(), "enabled": True}
    settings = _first_there(agent.home() / "opencode.json", agent.home() / "opencode.jsonc")
    return {
        agent.home() / "plugins/memtui.js": plugin.replace("COMMAND", json.dumps(launch.hook_arguments(agent.name))),
        settings: [Entry(("mcp", "memtui"), server)],
    }


def _hermes(agent: Agent) -> Wanted:
    on_prompt = {"command": agent.command(), "timeout": _START_SECONDS}
    on_call = {"matcher": "terminal|write_file|patch|read_file", "command": agent.command(), "timeout": _SECONDS}
    entries = [
        Entry(("hooks", "pre_llm_call"), on_prompt, listed=True),
        Entry(("hooks", "pre_tool_call"), on_call, listed=True),
        Entry(("mcp_servers", "memtui"), agent.server()),
    ]
    return {agent.home() / "config.yaml": entries}


def _openclaw(agent: Agent) -> Wanted:
    return {agent.home() / "openclaw.json": [Entry(("mcp", "servers", "memtui"), agent.server())]}


def _codebuddy(agent: Agent) -> Wanted:
    return {
        agent.home() / "settings.json": _grouped(agent, _claude_events(_CLAUDE_TOOLS)),
        _first_there(agent.home() / ".mcp.json", agent.home() / "mcp.json"): _stdio(agent),
    }


AGENTS = (
    Agent(
        "claude", _claude, _ALL, (".claude/skills",),
        "Start a new session. `/hooks` and `/mcp` there list memtui.",
    ),
    Agent(
        "codex", _codex, _ALL, (".agents/skills",),
        "Codex skips new hooks until you trust them: run `/hooks` there.",
    ),
    Agent(
        "cursor", _cursor, _NO_PROMPTS, (".agents/skills", ".claude/skills"),
        "Start a new chat, and check that the MCP server memtui is on in Cursor's settings.",
    ),
    Agent(
        "gemini", _gemini, _ALL, (".agents/skills",),
        "Start a new session. Gemini runs hooks only in folders that you have trusted.",
    ),
    Agent(
        "copilot", _copilot, _NO_PROMPTS, (".github/skills",),
        "Start a new session.",
    ),
    Agent(
        "opencode", _opencode, _ALL,
        (".agents/skills", ".claude/skills"), "Restart OpenCode, so that it loads the plugin.",
    ),
    Agent(
        "hermes", _hermes,
        "the pack, memories on a prompt, reminders before a call and MCP", (),
        "Hermes asks once for each hook. Approve them, then check with `hermes hooks doctor`.",
    ),
    Agent(
        "openclaw", _openclaw, "MCP", (),
        "Check it with `openclaw mcp doctor memtui --probe`.", has_hooks=False,
    ),
    Agent(
        "codebuddy", _codebuddy, _ALL,
        (".codebuddy/skills",), "Start a new session.",
    ),
)  # fmt: skip
