"""The few settings that a hook needs. Parsing TOML costs more than the rest of a hook, so they are cached as JSON.

A mistake in the settings never silences a hook: a wrong key is ignored, and if the file cannot be parsed at all, the
last values that could be still apply.
"""

import json
import os
from contextlib import suppress

from memtui.core import locations


class HookSettings:
    def __init__(self) -> None:
        self.stamp = ""  # the size and time of the file that they were read from
        self.is_valid = True
        self.triggers = True
        self.budget = 0  # 0 for the default
        self.excluded: list[str] = []


def load() -> HookSettings:
    settings = HookSettings()
    try:
        stat = os.stat(locations.settings())
    except FileNotFoundError:
        return settings
    cache = os.path.join(locations.home(), "hook-settings.json")
    with suppress(OSError, ValueError, TypeError), open(cache, "rb") as file:
        vars(settings).update(json.load(file))
    stamp = f"{stat.st_size} {stat.st_mtime_ns}"
    if settings.stamp != stamp:
        _read_into(settings)
        settings.stamp = stamp
        _save(settings, cache)
    return settings


def _read_into(settings: HookSettings) -> None:
    from memtui.config import load_valid_settings, settings_as_saved
    from memtui.errors import MemtuiError

    try:
        valid, settings.is_valid = load_valid_settings()
    except MemtuiError:
        if not settings.stamp and b"exclude_projects" in settings_as_saved():
            raise  # nothing says which projects are to get no memory
        settings.is_valid = False
        return
    settings.triggers, settings.budget = valid.recall.triggers, valid.pack.budget
    settings.excluded = list(valid.watch.exclude_projects)


def _save(settings: HookSettings, cache: str) -> None:
    from pathlib import Path

    from memtui import files
    from memtui.errors import MemtuiError

    with suppress(MemtuiError):
        files.write_atomically(Path(cache), json.dumps(vars(settings)).encode())
