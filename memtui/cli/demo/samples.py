"""Lays out `samples.toml` as a small repository and as Claude Code's and Codex's own logs."""

import json
import subprocess
import time
import tomllib
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def write_samples(home: Path) -> Path:
    """Returns the project's folder."""
    samples = tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))
    project = home / "shop"
    for name, text in samples["files"].items():
        _write(project / name, text)
    with suppress(OSError):  # without git it is a plain folder
        subprocess.run(["git", "init", "-q"], cwd=project, check=False, capture_output=True)
    for session in samples["sessions"]:
        name = str(uuid.uuid5(uuid.NAMESPACE_OID, session["turns"][0]))
        start = time.time() - session["days_ago"] * 86400
        turns = [turn.partition(": ")[::2] for turn in session["turns"]]
        if session["agent"] == "codex":
            path, records = (
                home / f".codex/sessions/rollout-{name}.jsonl",
                _codex(name, project, session["branch"], turns),
            )
        else:
            path, records = (
                home / f".claude/projects/shop/{name}.jsonl",
                _claude(name, project, session["branch"], turns),
            )
        stamped = (
            r | {"timestamp": datetime.fromtimestamp(start + 20 * n, UTC).isoformat()} for n, r in enumerate(records)
        )
        _write(path, "".join(json.dumps(record) + "\n" for record in stamped))
    return project


def _claude(name: str, project: Path, branch: str, turns: list[tuple[str, str]]) -> Iterator[Record]:
    def record(role: str, block: Record) -> Record:
        place = {"sessionId": name, "cwd": str(project), "gitBranch": branch}
        return {"type": role, "uuid": str(uuid.uuid4()), **place, "message": {"role": role, "content": [block]}}

    for who, text in turns:
        if who in ("you", "agent"):
            yield record("user" if who == "you" else "assistant", {"type": "text", "text": text})
            continue
        call, (command, _, output) = str(uuid.uuid4()), text.partition(" => ")
        tool = ("Edit", {"file_path": str(project / text)}) if who == "edit" else ("Bash", {"command": command})
        yield record("assistant", {"type": "tool_use", "id": call, "name": tool[0], "input": tool[1]})
        yield record("user", {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": who == "fail"})


def _codex(name: str, project: Path, branch: str, turns: list[tuple[str, str]]) -> Iterator[Record]:
    def item(**payload: object) -> Record:
        return {"type": "response_item", "payload": payload}

    yield {"type": "session_meta", "payload": {"id": name, "cwd": str(project), "git": {"branch": branch}}}
    for who, text in turns:
        call, (command, _, output) = str(uuid.uuid4()), text.partition(" => ")
        if who in ("you", "agent"):
            yield item(type="message", role="user" if who == "you" else "assistant", content=[{"text": text}])
        elif who == "edit":
            yield item(type="custom_tool_call", name="apply_patch", call_id=call, input=f"*** Update File: {text}")
        else:
            yield item(type="function_call", name="exec_command", call_id=call, arguments=json.dumps({"cmd": command}))
            yield item(
                type="function_call_output", call_id=call, output=f"Exit code: {int(who == 'fail')}\nOutput:\n{output}"
            )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
