"""What one context (a session, or a sub-agent) has been given since it was last emptied.

This is kept in a file of its own, not in the store, so that an import or a restore that holds the store's write lock
costs no session its pack or its reminders. The file holds no text of a memory or a call.
"""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memtui.core import locations

_KEPT_SECONDS = 30 * 24 * 3600


class Context:
    def __init__(self) -> None:
        self.is_new = True  # the store has not been asked yet what it was given before this file
        self.has_pack = False
        self.is_owed_pack = False  # the pack is to come with the next event that can carry it
        self.has_a_past = False  # it was resumed, compacted or delegated, so it is not told where work stands
        self.pack_turn = ""  # the agent's id for the prompt that brought the pack
        self.summary_checksum = 0  # of the latest compaction's summary, in an agent with no event for that
        self.log_position = 0  # how far that agent's log has been searched for one
        self.given: list[str] = []  # the keys of items, however they came
        self.noted: list[int] = []  # memories that came beside a call or in its refusal
        self.held: list[str] = []  # the holds that are used up
        self.waiting_notes: list[tuple[int, str]] = []  # (memory id, why), until an event can carry them
        self.unrecorded: list[list[object]] = []  # rows for `deliveries`, until the store can be written

    def empty(self) -> None:
        """The agent compacted, cleared or lost its context, so everything may be given again."""
        self.is_new, self.has_pack, self.pack_turn = False, False, ""
        self.given, self.noted, self.held = [], [], []


@contextmanager
def opened(agent: str, name: str) -> Iterator[Context]:
    """The context, saved at the end. Hooks of one context take turns, so two that run at once do not both speak."""
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    path = os.path.join(_folder(), locations.file_name_for(f"{agent} {name}"))
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        context, saved = Context(), file.read()
        with suppress(ValueError, TypeError):  # empty, or cut short by a kill
            vars(context).update(json.loads(saved))
        yield context
        state = json.dumps(vars(context)).encode()
        if state != saved:
            os.pwrite(file.fileno(), state, 0)
            file.truncate(len(state))


def remove_old() -> None:
    """If such a session is resumed after all, the store's record of deliveries says what it has."""
    with suppress(OSError), os.scandir(_folder()) as entries:
        for entry in entries:
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)


def _folder() -> str:
    return os.path.join(locations.home(), "contexts")
