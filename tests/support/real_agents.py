"""The real Claude Code and Codex, as `make test-agents` installs them, in the test's scratch home."""

import json
import os
import subprocess
from pathlib import Path

INSTALLED = Path(__file__).parents[2] / ".cache/agents/node_modules"
KEY = "not-a-real-key"


class RealAgent:
    def __init__(self, model, folder):
        self.model, self.folder = model, folder

    def ask(self, prompt, *calls, resume=False, **variables):
        """Type one prompt, have the model make these calls, and return each request that reached the model."""
        model = self.model
        model.cue, model.calls, model.requests = prompt, list(calls), []
        # The scripted model is also the proxy, and refuses that job, so no request leaves the machine.
        no_network = {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
        scratch = {"TMPDIR": str(Path.home().parent)}
        done = subprocess.run(
            [*self.command(resume), prompt], cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
            env=os.environ | no_network | scratch | self.variables() | variables, timeout=300, check=False,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        assert not model.calls
        return model.requests


class ClaudeCode(RealAgent):
    name = "claude"

    def command(self, resume):
        program = next(INSTALLED.glob("@anthropic-ai/claude-code-*/claude"))
        options = ["--allowedTools", "Bash,Write,Agent,mcp__memtui", "--permission-mode", "manual"]
        return [program, *options, *(["--continue"] if resume else []), "--print"]

    def variables(self):
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        return {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY} | quiet

    def shell(self, line):
        return "Bash", {"command": line}

    def write(self, name, text):
        return "Write", {"file_path": str(self.folder / name), "content": text}

    def memtui_tool(self, name, **arguments):
        return f"mcp__memtui__{name}", arguments

    def delegate(self, task):
        return [("Agent", {"description": "Help", "prompt": task})]


class Codex(RealAgent):
    name = "codex"

    def command(self, resume):
        provider = f'{{name = "scripted", base_url = "{self.model.url}/v1", env_key = "SCRIPTED_KEY"}}'
        settings = ["-c", "model_provider=scripted", "-c", f"model_providers.scripted={provider}"]
        settings += ["-c", "analytics.enabled=false", "-c", "mcp_servers.memtui.required=true"]
        options = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return [INSTALLED / ".bin/codex", *settings, "exec", *options, *(["resume", "--last"] if resume else [])]

    def variables(self):
        return {"SCRIPTED_KEY": KEY}

    def shell(self, line):
        return self._script("exec_command", {"cmd": line})

    def write(self, name, text):
        return self._script("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{text}\n*** End Patch")

    def memtui_tool(self, name, **arguments):
        return self._script(f"mcp__memtui__{name}", arguments)

    def delegate(self, task):
        calls = {"spawn_agent": {"task_name": "help", "message": task, "fork_turns": "none"}, "wait_agent": {}}
        return [
            {"type": "function_call", "namespace": "collaboration", "name": name, "arguments": json.dumps(arguments)}
            for name, arguments in calls.items()
        ]

    def _script(self, tool, argument):
        return {
            "type": "custom_tool_call",
            "name": "exec",
            "input": f"text(await tools.{tool}({json.dumps(argument)}))",
        }
