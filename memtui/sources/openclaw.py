"""OpenClaw: pi's entries, in files that are renamed when a session ends, and lately in SQLite."""

import re
from pathlib import Path

from memtui.core import elements
from memtui.log_records import Conversation
from memtui.sources import fields, pi
from memtui.sources.agent_homes import home_of, openclaw_config_folder
from memtui.sources.databases import DatabaseReader
from memtui.sources.fields import Record
from memtui.sources.jsonl import LONGEST_LINE, Tail
from memtui.sources.places import Place
from memtui.sources.protocol import Page
from memtui.sources.transcript import Transcript
from memtui.store.history.foreign import ForeignDatabase

_HOMES = ("~/.openclaw", "~/.clawdbot", "~/.moltbot")
_TABLE = "transcript_events"
_INJECTED_OPENINGS = (
    "A new session was started via /new or /reset", "[cron:", "Read HEARTBEAT.md", "Pre-compaction memory flush",
    "[Subagent Context]", "[OpenClaw heartbeat poll]", "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
)  # fmt: skip
_WRAPPERS = re.compile(
    r"""(?:\s*+(?:
        (?:Conversation\ info|Sender|[^\n]{0,80}\(untrusted)[^\n]{0,80}\n```json\n.*?\n```
        | Untrusted\ context\ \([^\n]*
        | \[[A-Z][a-z]{2}\ \d{4}-\d\d-\d\d\ \d\d:\d\d[^\]\n]{0,20}\]
        | System(?:\ \(untrusted\))?:\ \[[^\n]*
    ))*+\s*""",
    re.DOTALL | re.VERBOSE,
)


def _agents() -> list[Path]:
    homes = {home_of("openclaw", home) for home in _HOMES} | {openclaw_config_folder()}
    return sorted(home / "agents" for home in homes if home)


class SessionFiles(pi.Pi):
    names = ("*.jsonl", "*.jsonl.reset.*", "*.jsonl.deleted.*")

    def places(self) -> list[Place]:
        return [Place(folder, "*/sessions") for folder in _agents()]

    def wants(self, path: str) -> bool:
        return not re.search(r"\.(?:checkpoint\.|trajectory\.|bak\b)[^/]*$", path)

    def recognises(self, path: Path) -> bool:
        """Only its path tells it from a log of pi's."""
        return bool(re.search(r"/agents/[^/]+/sessions/|\.jsonl\.|openclaw", str(path))) and super().recognises(path)

    def take(self, record: Record, tail: Tail) -> None:
        pi.take_entry(record, tail, tail.number, _typed)


class Database(DatabaseReader):
    names = ("openclaw-agent.sqlite",)
    tables = (_TABLE,)

    def places(self) -> list[Place]:
        return [Place(folder, "*/agent", only=self.names[0]) for folder in _agents()]

    def activity(self, db: ForeignDatabase, since: int) -> dict[str, int]:
        return dict(db.latest(_TABLE, "session_id", "created_at", since))

    def session(self, db: ForeignDatabase, session_id: str) -> Page:
        transcript = Transcript(Conversation(session_id), db.path.stat().st_mtime)
        for number, row in enumerate(db.rows(_TABLE, "session_id", session_id, order="seq"), 1):
            transcript.begin("", row.get("created_at"))
            entry = fields.record(row.get("event_json") or _unpack(row.get("event_zstd")))
            pi.take_entry(entry, transcript, number, _typed)
        return transcript.page


def _unpack(blob: object) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(blob).read(LONGEST_LINE) if isinstance(blob, bytes) else b""
    except zstandard.ZstdError:
        return b""


def _typed(text: str) -> str:
    text = _WRAPPERS.sub("", elements.without(text, ("active_memory_plugin",)), count=1)
    return "" if text.startswith(_INJECTED_OPENINGS) else text
