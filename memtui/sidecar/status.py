"""How the background work stands, for any process that asks."""

from collections import Counter
from dataclasses import dataclass, field

from memtui.config import Settings
from memtui.core import client
from memtui.deliver.connect import health
from memtui.inference import catalog, integrity, runtime
from memtui.log_records import Bookmark
from memtui.records import Task
from memtui.sources import discovery, ingest, registry
from memtui.store import Store
from memtui.text import plural

_PAUSED = "paused"
_SHOWN_PROBLEMS = 10


@dataclass(frozen=True)
class Standing:
    running: bool
    watching: bool
    paused: bool
    doing: str
    trouble: str  # what keeps the sidecar from writing
    has_embedder: bool
    unread_logs: int
    tasks: dict[str, int]
    failures: list[Task]
    problems: list[Bookmark]
    sessions: dict[str, int]  # by agent
    has_judge: bool = False
    connections: list[health.Ailment] = field(default_factory=list)  # those that need mending
    build: runtime.Build | None = None  # of llama.cpp, until it can be used

    @property
    def backlog(self) -> int:
        return self.unread_logs + sum(self.tasks.values())


def standing(store: Store, settings: Settings, *, scan: bool = True) -> Standing:
    """With no sidecar to ask, `scan` looks through the agents' folders to count the unread logs."""
    live = client.ask("status") or {}
    problems = store.bookmarks.troubled()
    unread = int(str(live.get("unread", 0)))
    if scan and not live:
        set_aside = {mark.path for mark in problems if not mark.bad_lines}
        unread = sum(
            str(log.path) not in set_aside
            for log in ingest.unread(store, discovery.all_logs(settings.watch, store.sessions.folders()))
        )
    return Standing(
        running=bool(live),
        watching=bool(live.get("watching")),
        paused=is_paused(store),
        doing=str(live.get("doing", "")),
        trouble=str(live.get("trouble", "")),
        has_embedder=integrity.is_ready(catalog.EMBEDDER.path),
        has_judge=integrity.is_ready(catalog.JUDGE.path),
        unread_logs=unread,
        tasks=store.tasks.backlog(),
        failures=store.tasks.failed(),
        problems=problems,
        sessions=store.sessions.count_by_agent(),
        connections=health.ailments(),
        build=runtime.unfinished_build(),
    )


def describe(now: Standing) -> list[tuple[str, str]]:
    """Labelled lines for a person."""
    doing = now.trouble or ("paused" if now.paused else now.doing or ("watching" if now.watching else "starting"))
    sessions = ", ".join(f"{registry.title(agent)} {count:,}" for agent, count in now.sessions.items())
    lines = [
        ("Watcher", doing if now.running else "not running; start it with `memtui watch` or `memtui`"),
        ("Models", _models(now)),
        ("Sessions", sessions or "none yet"),
        ("To do", f"{plural(now.unread_logs, 'unread log')}, {plural(sum(now.tasks.values()), 'task')}"),
    ]
    if now.build:
        lines.append(("Build", now.build.summary))
    lines += [("Agent", f"{each.title}: {each.cause}; {each.remedy}") for each in now.connections]
    for mark in now.problems[:_SHOWN_PROBLEMS]:
        skipped = f"{plural(mark.bad_lines, 'bad line')} skipped; " if mark.bad_lines else ""
        lines.append(("Problem", f"{mark.path}: {skipped}{mark.problem}"))
    if len(now.problems) > _SHOWN_PROBLEMS:
        lines.append(("", f"and {len(now.problems) - _SHOWN_PROBLEMS:,} more; `memtui doctor` lists them all"))
    failures = Counter(task.error for task in now.failures).most_common(_SHOWN_PROBLEMS)
    return lines + [("Failed", f"{plural(count, 'task')}, to be retried: {error}") for error, count in failures]


def _models(now: Standing) -> str:
    if now.has_embedder and now.has_judge:
        return "ready"
    missing = (
        "the judge, which picks proposals," if now.has_embedder else "the embedder, which search and proposals need,"
    )
    return f"{missing} is missing or damaged; get it with `memtui models pull`"


def is_paused(store: Store) -> bool:
    return bool(store.notes.get(_PAUSED))


def set_paused(store: Store, paused: bool) -> None:
    """A paused sidecar reads and works on nothing, but still answers hooks."""
    store.notes.set(_PAUSED, "yes" if paused else "")
