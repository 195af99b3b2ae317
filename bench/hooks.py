"""A hook's whole process, as a multiple of a bare Python start: python bench/hooks.py [MEMORIES]"""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

from scratch import Scratch

ROUNDS = 30
LIST_TOOLS = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
RULES = ("Never run `tool{} push --force`.", "Don't edit gen/part{}/ by hand.", "Service {} keeps amounts in cents.")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure(memories: int) -> dict[str, float]:
    with Scratch() as scratch:
        project, sessions = scratch.write_history(5)[0], itertools.count()
        for number, rule in zip(range(memories), itertools.cycle(RULES)):
            scratch.run("add", rule.format(number), cwd=project)
        scratch.run("sync")

        def hook(event: str, **fields: object) -> Callable[[], str]:
            payload = {"hook_event_name": event, "cwd": str(project), **fields}
            return lambda: scratch.run(
                "hook", "claude", stdin=json.dumps(payload | {"session_id": str(next(sessions))})
            )

        actions: dict[str, Callable[[], object]] = {
            "bare start": lambda: subprocess.run([sys.executable, "-c", "import json, sqlite3"], check=True),
            "tool call, silent": hook("PreToolUse", tool_name="Bash", tool_input={"command": "git status && ls src"}),
            "tool call, held back": hook("PreToolUse", tool_name="Bash", tool_input={"command": "tool0 push -f"}),
            "command output, silent": hook("PostToolUse", tool_name="Bash", tool_response={"stdout": "ok\n" * 500}),
            "prompt": hook("UserPromptSubmit", prompt="add a price column in dollars to service 2"),
            "session start": hook("SessionStart", source="startup"),
            "MCP tools listed": lambda: scratch.run("mcp", stdin=LIST_TOOLS, cwd=project),
        }
        with scratch.sidecar():
            speaking = [action for name, action in actions.items() if "silent" not in name and name != "bare start"]
            assert all(action() for action in speaking), "a hook said nothing"
            rounds = [[seconds(action) for action in actions.values()] for _ in range(ROUNDS)]
    return dict(zip(actions, map(median, zip(*rounds, strict=True)), strict=True))


if __name__ == "__main__":
    times = measure(int(sys.argv[1]) if sys.argv[1:] else 100)
    for name, taken in times.items():
        print(f"{name}: {taken * 1e3:.0f} ms, {taken / times['bare start']:.1f}x")
