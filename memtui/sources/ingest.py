"""From logs to stored turns. A page and its bookmark commit together, so a killed sync repeats nothing."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memtui.hook import marker
from memtui.records import Bookmark, Outcome, Role
from memtui.sources.discovery import Log
from memtui.sources.projects import project_at
from memtui.sources.protocol import Page
from memtui.sources.redaction import redact, redact_and_cap
from memtui.store import Store

LONGEST_MESSAGE = 40_000
LONGEST_CALL = 4_000
LONGEST_OUTPUT = 1_200

_ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


def unread(store: Store, logs: Iterable[Log]) -> list[Log]:
    """The logs with something new, the oldest first: a turn that a resume copied stays with its first session."""
    stamps = store.bookmarks.stamps()
    changed = {log.path: log for log in logs if stamps.get(_name(log)) != log.stamp}
    return sorted(changed.values(), key=lambda log: log.modified)


def read_log(store: Store, log: Log) -> Iterator[None]:
    """Store what is new in the log, pausing after each page. A fault in it is noted in its bookmark, not raised."""
    name, agent = _name(log), log.source.agent
    mark = store.bookmarks.get(name) or Bookmark(name, agent)
    if not mark.bad_lines:
        mark.problem = ""
    try:
        for page in log.source.read(log.path, mark):
            _clean(page)
            with store.transaction():
                _store(store, agent, page)
                store.bookmarks.save(mark)
            yield
    except sqlite3.Error:
        raise
    except Exception as error:  # no log may stop the others
        mark = store.bookmarks.get(name) or Bookmark(name, agent)
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        store.bookmarks.save(replace(mark, problem=f"cannot be read: {redact(reason)[:200]}"))
    else:
        store.bookmarks.save(replace(mark, stamp=log.stamp))


def _name(log: Log) -> str:
    return str(log.path).encode(errors="backslashreplace").decode()


def _clean(page: Page) -> None:
    """Make the page fit to store, and give each call the outcome that came with it."""
    page.conversation.title = _plain(page.conversation.title, LONGEST_OUTPUT)
    outcomes = {outcome.key: outcome for outcome in page.outcomes}
    for turn in page.turns:
        turn.text = _plain(turn.text, LONGEST_CALL if turn.role is Role.TOOL else LONGEST_MESSAGE)
        if outcome := outcomes.pop(turn.key, None):
            turn.output, turn.failed = outcome.output, outcome.failed
        if turn.role is Role.TOOL:
            turn.output, turn.files = _plain(turn.output, LONGEST_OUTPUT), tuple(map(redact, turn.files))
    page.turns = [turn for turn in page.turns if turn.text or turn.role is Role.TOOL]
    page.outcomes = [Outcome(o.key, _plain(o.output, LONGEST_OUTPUT), o.failed) for o in outcomes.values()]


def _plain(text: str, longest: int) -> str:
    if "\x1b" in text:  # a colour code inside a secret would hide it from redaction
        text = _ESCAPE_CODE.sub("", text)
    return redact_and_cap(marker.strip(text.replace("\r\n", "\n").replace("\0", "")), longest).strip()


def _store(store: Store, agent: str, page: Page) -> None:
    talk = page.conversation
    known = store.sessions.find(agent, talk.id)
    if not known and not page.turns:
        return
    project_id = known.project_id if known and known.cwd else project_at(store, talk.cwd, talk.remote).id
    session_id, before = store.sessions.save(agent, talk, project_id), store.turns.last_id()
    store.turns.add(agent, session_id, page.turns)
    store.turns.complete(agent, page.outcomes)
    store.sessions.count_turns(session_id, before)
    store.tasks.follow_up(session_id, before)
