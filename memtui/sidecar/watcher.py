"""Notices logs that grow or appear."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

import watchfiles

from memtui.config import WatchSettings
from memtui.sources import discovery
from memtui.sources.discovery import Log

_LOOK_FOR_FOLDERS_SECONDS = 2
_RESCAN_SECONDS = 300  # events can be lost: an overflowing queue, a sleeping laptop, a network disk

_log = logging.getLogger(__name__)


def follow_logs(settings: WatchSettings, found: Callable[[list[Log]], None], stop: threading.Event) -> None:
    """Call `found` with all logs, and then with each that changes, until `stop`."""
    polling = False
    while not stop.is_set():
        if folders := _existing_folders(settings):
            try:
                _follow(folders, settings, found, stop, polling)
            except (OSError, RuntimeError) as error:
                _log.warning("Cannot watch for changes (%s); polling instead.", error)
                polling = True
                found(discovery.all_logs(settings))
                stop.wait(_LOOK_FOR_FOLDERS_SECONDS)
        else:
            found([])
            stop.wait(_LOOK_FOR_FOLDERS_SECONDS)


def _follow(
    folders: list[Path],
    settings: WatchSettings,
    found: Callable[[list[Log]], None],
    stop: threading.Event,
    polling: bool,
) -> None:
    """Returns when the set of folders changes."""
    next_scan = 0.0
    for changes in watchfiles.watch(
        *folders, watch_filter=None, debounce=500, step=100, stop_event=stop, rust_timeout=500, yield_on_timeout=True,
        raise_interrupt=False, force_polling=polling or None, poll_delay_ms=3000, ignore_permission_denied=True,
    ):  # fmt: skip
        paths = {Path(path) for _, path in changes}
        # The first scan comes after the watch has begun, and a new folder may be filled before it is watched.
        if time.monotonic() >= next_scan or any(path.is_dir() for path in paths):
            found(discovery.all_logs(settings))
            next_scan = time.monotonic() + _RESCAN_SECONDS
        elif paths:
            found(discovery.logs_among(paths, settings))
        if _existing_folders(settings) != folders:
            return


def _existing_folders(settings: WatchSettings) -> list[Path]:
    return [folder for folder in discovery.watched_folders(settings) if folder.is_dir()]
