"""Agents' own files in a scratch home."""

import re

from memtui.sources.agent_homes import home_of
from memtui.sources.instructions.agents import MAIN_FILES


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def stated(world, folder):
    """Every statement that `memtui instructions` lists, by its text."""
    files = world.json("instructions", cwd=folder)
    return {each["text"]: each | {"scope": file["scope"]} for file in files for each in file["statements"]}


def install(*agents):
    """Make the user have these agents, or every one whose files memtui reads."""
    for agent in agents or (*MAIN_FILES, "openclaw"):
        write(home_of(agent) / "installed", "")


def problems(world, folder):
    """The audit's lines, worst first, without its summary."""
    return world.run("instructions", "--marked", cwd=folder).splitlines()[:-1]


def auto_memory(world, folder):
    return world.home / ".claude/projects" / re.sub(r"[\W_]", "-", str(folder)) / "memory"
