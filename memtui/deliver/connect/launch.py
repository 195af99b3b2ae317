"""How another program starts this memtui, with this store, though it has neither this PATH nor these variables."""

import os
import shutil
import sys
from pathlib import Path

from memtui.core import locations


def program() -> list[str]:
    """Agents tie the user's consent to this string, so prefer the link on PATH, which outlives an upgrade."""
    script, linked = Path(sys.executable).with_name("memtui"), shutil.which("memtui")
    if not script.exists():
        return [sys.executable, "-P", "-m", "memtui"]  # -P: never a `memtui` folder in the project
    return [os.path.abspath(linked) if linked and script.samefile(linked) else str(script)]


def environment() -> dict[str, str]:
    return {"MEMTUI_HOME": locations.root(), "MEMTUI_MODELS": locations.models()}


def hook_arguments(name: str) -> list[str]:
    is_moved = os.environ.get("MEMTUI_HOME") or os.environ.get("XDG_DATA_HOME")
    return [*program(), "hook", name, *(["--home", locations.root()] if is_moved else [])]
