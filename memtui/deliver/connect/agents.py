"""The agents that can be connected, and what goes into each one's files."""

import json
import os
import shlex
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtui import files
from memtui.core import dialects
from memtui.deliver.connect import launch
from memtui.deliver.connect.settings_files import Entry, SettingsText
from memtui.errors import MemtuiError
from memtui.sources import registry
from memtui.sources.agent_homes import home_of
from memtui.sources.places import configured

Wanted = dict[Path, list[Entry] | str]  # entries in a file of the user's, or the whole of a file of ours

# The agent's timeouts. Each is longer than the hook's own deadline, in `hook/entry.py`.
_START_SECONDS, _PROMPT_SECONDS, _SECONDS = 10, 15, 5
_CLAUDE_TOOLS = "Bash|Edit|MultiEdit|Write|NotebookEdit|Read"
_ALL = "your rules at the start, relevant memories with a prompt, reminders before a tool call, search and Skills"
_NO_PROMPTS = "your rules at the start, reminders before a tool call, search and Skills"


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
        if self.name == "cursor":  # its variable moves only the command line's files, and not the editor's hooks
            return Path.home() / ".cursor"
        return home_of(dialects.AGENTS[self.name])

    @property
    def is_found(self) -> bool:
        return self.home().is_dir() or shutil.which(self.name) is not None

    def command(self, *options: str) -> str:
        return shlex.join([*launch.hook_arguments(self.name), *options])

    def server(self, project: str = "") -> dict[str, object]:
        """`project` is for an agent that starts the server outside the folder that it works in."""
        program, *arguments = launch.program()
        variables = launch.environment() | ({"MEMTUI_PROJECT": project} if project else {})
        return {"command": program, "args": [*arguments, "mcp", "--agent", self.key], "env": variables}


def agent_named(name: str) -> Agent:
    for agent in AGENTS:
        if name.lower() in (agent.name, agent.key):
            return agent
    raise MemtuiError(f"memtui cannot connect “{name}”. Choose one of {', '.join(agent.name for agent in AGENTS)}.")


def _timeout(event: str) -> int:
    return {dialects.START: _START_SECONDS, dialects.PROMPT: _PROMPT_SECONDS}.get(dialects.moment_of(event), _SECONDS)


def _grouped(agent: Agent, matchers: dict[str, str], unit: int = 1, **extra: str) -> list[Entry]:
    """Claude Code's form of hooks, which others took over. `unit` is the agent's timeout for one second."""
    entries = []
    for event, matcher in matchers.items():
        timeout = unit * _timeout(event)
        hooks = {"hooks": [{**extra, "type": "command", "command": agent.command(), "timeout": timeout}]}
        entries.append(Entry(("hooks", event), {"matcher": matcher, **hooks} if matcher else hooks, listed=True))
    return entries


def _claude_events(tools: str, after: str = "Bash") -> dict[str, str]:
    return {"SessionStart": "", "UserPromptSubmit": "", "PreToolUse": tools, "PostToolUse": after}


def _stdio(agent: Agent, project: str = "", **extra: object) -> list[Entry]:
    return [Entry(("mcpServers", "memtui"), {"type": "stdio", **agent.server(project), **extra})]


def _first_there(*paths: Path) -> Path:
    """The agent reads only the first of these that exists, so creating an earlier one would hide the user's."""
    return next((path for path in paths if path.exists()), paths[0])


def _claude(agent: Agent) -> Wanted:
    events = _claude_events(_CLAUDE_TOOLS) | {"PostToolUseFailure": "Bash", "SubagentStart": ""}
    return {
        agent.home() / "settings.json": _grouped(agent, events),
        configured("CLAUDE_CONFIG_DIR", "~") / ".claude.json": _stdio(agent),
    }


def _codex(agent: Agent) -> Wanted:
    server = agent.server() | {"env_vars": ["MEMTUI_OFF"]}  # it passes on only the variables that are named
    return {
        agent.home() / "hooks.json": _grouped(agent, _claude_events("Bash|Edit|Write") | {"SubagentStart": ""}),
        agent.home() / "config.toml": [Entry(("mcp_servers", "memtui"), server)],
    }


def _cursor(agent: Agent) -> Wanted:
    events = {"sessionStart": _START_SECONDS, "preToolUse": _SECONDS, "preCompact": _SECONDS, "postToolUse": _SECONDS}
    hooks = [Entry(("hooks", e), {"command": agent.command(), "timeout": s}, listed=True) for e, s in events.items()]
    return {
        agent.home() / "hooks.json": [Entry(("version",), 1, shared=True), *hooks],
        agent.home() / "mcp.json": _stdio(agent, "${workspaceFolder}"),
    }


def _gemini(agent: Agent) -> Wanted:
    tools = "run_shell_command|write_file|replace|read_file"
    events = {"SessionStart": "", "BeforeAgent": "", "BeforeTool": tools, "AfterTool": tools}
    hooks = _grouped(agent, events, 1000, name="memtui")
    hooks += _grouped(agent, {"BeforeTool": "invoke_agent"}, 1000, name="memtui-subagent")
    return {agent.home() / "settings.json": [*hooks, Entry(("mcpServers", "memtui"), agent.server())]}


def _copilot(agent: Agent) -> Wanted:
    hooks = [Entry(("version",), 1, shared=True)]
    for event in ("sessionStart", "subagentStart", "userPromptSubmitted", "preToolUse", "postToolUse", "preCompact"):
        # Any exit code but 0 denies the call, also the shell's own if memtui is ever uninstalled.
        command = f"{agent.command('--event', event)} || true"
        handler = {"type": "command", "command": command, "timeoutSec": _timeout(event)}
        hooks.append(Entry(("hooks", event), handler, listed=True))
    return {agent.home() / "hooks/memtui.json": hooks, agent.home() / "mcp-config.json": _stdio(agent, tools=["*"])}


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
        Entry(("hooks", "post_tool_call"), on_call | {"matcher": "terminal"}, listed=True),
        Entry(("mcp_servers", "memtui"), agent.server()),
    ]
    return {agent.home() / "config.yaml": entries}


def _openclaw(agent: Agent) -> Wanted:
    home, former_home = agent.home(), Path.home() / ".clawdbot"
    if home == Path.home() / ".openclaw":
        home = _first_there(home, former_home)
    named = os.environ.get("OPENCLAW_CONFIG_PATH")
    settings = Path(named).expanduser() if named else _first_there(home / "openclaw.json", home / "clawdbot.json")
    workspace = os.environ.get("OPENCLAW_WORKSPACE_DIR") or str(home / "workspace")
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):  # the plan reports a broken file
        workspace = SettingsText(settings, files.decode(settings.read_bytes())).data["agents"]["defaults"]["workspace"]
    return {settings: [Entry(("mcp", "servers", "memtui"), agent.server(os.path.expanduser(str(workspace))))]}


def _codebuddy(agent: Agent) -> Wanted:
    hooks = _grouped(agent, _claude_events(_CLAUDE_TOOLS, after=_CLAUDE_TOOLS))
    hooks += _grouped(agent, {"PreToolUse": "^Agent$"})
    servers = _first_there(agent.home() / ".mcp.json", agent.home() / "mcp.json", Path.home() / ".codebuddy.json")
    return {agent.home() / "settings.json": hooks, servers: _stdio(agent)}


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
        "copilot", _copilot, _ALL, (".github/skills",),
        "Start a new session.",
    ),
    Agent(
        "opencode", _opencode, _ALL,
        (".agents/skills", ".claude/skills"), "Restart OpenCode, so that it loads the plugin.",
    ),
    Agent(
        "hermes", _hermes,
        "your rules at the start, relevant memories with a prompt, reminders before a tool call and search", (),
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
