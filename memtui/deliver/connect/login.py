"""Running `memtui watch` at login, as a systemd user service or a launchd agent."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from memtui.core import locations
from memtui.deliver.connect import launch
from memtui.deliver.connect.changes import Change, unchanged
from memtui.errors import MemtuiError
from memtui.sources import agent_homes
from memtui.sources.places import configured
from memtui.text import one_line

_RETRY_SECONDS = 60  # the app's own sidecar may hold the lock for a while


def is_possible() -> bool:
    return shutil.which("launchctl" if sys.platform == "darwin" else "systemctl") is not None


def is_on() -> bool:
    return _path().exists()


def plan(*, on: bool) -> Change:
    return replace(unchanged(_path()), after=_definition() if on else None)


def switch(*, on: bool) -> None:
    """Start it now and at each login, or stop it for good. If the service manager refuses, the file is put back."""
    if on and not is_possible():
        raise MemtuiError("There is no systemd or launchd here. Start `memtui watch &` from your login script.")
    change = plan(on=on)
    if change.before is not None and is_possible():
        _ask(
            ["bootout", f"gui/{os.getuid()}/{change.path.stem}"], ["disable", "--now", change.path.name]
        )  # may be stopped
    change.make()
    if on and (
        refusal := _ask(["bootstrap", f"gui/{os.getuid()}", str(change.path)], ["enable", "--now", change.path.name])
    ):
        replace(change, after=change.before).make()
        raise MemtuiError(f"{refusal}. Instead, start `memtui watch &` from your login script.")


def _path() -> Path:
    name = "memtui" if locations.profile() == locations.DEFAULT_PROFILE else f"memtui-{locations.profile()}"
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/dev.{name}.watch.plist"
    return configured("XDG_CONFIG_HOME", "~/.config") / f"systemd/user/{name}.service"


def _definition() -> str:
    command = [*launch.program(), "--profile", locations.profile(), "watch"]
    variables = launch.environment() | agent_homes.environment()
    if sys.platform == "darwin":
        agent = {
            "Label": _path().stem, "ProgramArguments": command, "EnvironmentVariables": variables, "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False}, "ThrottleInterval": _RETRY_SECONDS,
        }  # fmt: skip
        return plistlib.dumps(agent).decode()
    lines = [
        "[Unit]",
        "Description=memtui: watch coding agents' logs",
        "\n[Service]",
        f"ExecStart={' '.join(map(_systemd_word, command)).replace('$', '$$')}",
        *(f"Environment={_systemd_word(f'{name}={value}')}" for name, value in variables.items()),
        "Restart=on-failure",
        f"RestartSec={_RETRY_SECONDS}",
        "\n[Install]",
        "WantedBy=default.target\n",
    ]
    return "\n".join(lines)


def _systemd_word(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")


def _ask(launchd: list[str], systemd: list[str]) -> str:
    """Why the service manager refused, or "" if it did not."""
    command = ["launchctl", *launchd] if sys.platform == "darwin" else ["systemctl", "--user", *systemd]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30, check=False
        )
    except subprocess.TimeoutExpired:
        return f"`{shlex.join(command)}` did not answer"
    return f"`{shlex.join(command)}` failed: {one_line(done.stderr, 200).rstrip('.')}" if done.returncode else ""
