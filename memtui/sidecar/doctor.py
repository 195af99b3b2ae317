"""What memtui found, what it skipped and why, and what to do about it."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memtui.config import Settings, load_settings
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.inference import catalog, integrity
from memtui.log_records import Bookmark
from memtui.maintenance import restoring
from memtui.sidecar.status import Standing, standing
from memtui.sources import discovery, ingest, jsonl
from memtui.sources.discovery import Log, Survey
from memtui.sources.protocol import Source
from memtui.sources.registry import SOURCES
from memtui.store import Store, damage_remedy
from memtui.store.connection import damage_of
from memtui.store.maintenance import database_file
from memtui.text import plural

_LITTLE_SPACE = 200 * 2**20


@dataclass(frozen=True)
class Agent:
    agent: str
    title: str
    excluded: bool
    logs: int
    size: int
    sessions: int
    folders: list[str]  # its own, whether or not they exist


@dataclass(frozen=True)
class Finding:
    subject: str  # a path, or a part of memtui
    cause: str
    remedy: str
    is_fault: bool = True  # and not merely a thing to know


@dataclass(frozen=True)
class Report:
    agents: list[Agent]
    findings: list[Finding]


def examine(store: Store) -> Report:
    """Changes nothing. It reads the whole store and lists every agent's folders: keep it off the screen's thread."""
    if not database_file.is_sound(store.path):
        return damaged(store.path)
    try:
        settings = load_settings()
        survey = Survey(settings.watch).everywhere(store.sessions.folders())
    except MemtuiError as error:
        cause, _, remedy = str(error).rstrip(".").rpartition(". ")
        return Report([], [Finding("Settings", cause, remedy)])
    now, logs = standing(store, settings, scan=False), list(survey.logs.values())
    findings = [
        *_skipped(survey, now.problems),
        *_torn(store, logs),
        *_choices(store, settings),
        *_machinery(store, now, logs),
        *_keeping(store),
        *(Finding(each.title, each.cause, each.remedy, each.is_dead) for each in now.connections),
    ]
    agents = [_agent(source, logs, now, settings) for source in SOURCES]
    return Report(agents, sorted(findings, key=lambda finding: not finding.is_fault))


def damaged(path: Path) -> Report:
    remedy = damage_remedy(path)
    return Report([], [Finding(str(path), damage_of(path), remedy[0].lower() + remedy[1:])])


def _keeping(store: Store) -> Iterator[Finding]:
    if problem := store.snapshots.problem():
        cause = problem.partition(". ")[0]
        yield Finding(
            "Snapshots",
            f"the latest was skipped. {cause}",
            "run `memtui snapshots take`",
        )
    if store.forgotten.unfinished() is not None:
        yield Finding("Forgetting", "was interrupted, so the text may linger on disk", "run `memtui sync`")
    for path in restoring.kept_aside():
        yield Finding(str(path), "is a damaged store that was kept aside", "delete it once you miss nothing", False)


def _agent(source: Source, logs: list[Log], now: Standing, settings: Settings) -> Agent:
    sizes = [log.size for log in logs if log.source is source]
    folders = dict.fromkeys(str(place.root / place.only) for reader in source.readers for place in reader.places())
    excluded, sessions = source.agent in settings.watch.exclude_agents, now.sessions.get(source.agent, 0)
    return Agent(source.agent, source.title, excluded, len(sizes), sum(sizes), sessions, list(folders))


def _skipped(survey: Survey, problems: list[Bookmark]) -> Iterator[Finding]:
    reasons = {path: f"{ingest.UNREADABLE}: {reason}" for path, reason in survey.walk.refused.items()}
    for mark in problems:
        if mark.problem.startswith(ingest.UNREADABLE):
            reasons[mark.path] = mark.problem
        elif os.path.lexists(mark.path):
            cause = f"{plural(mark.bad_lines, 'bad line')} skipped: {mark.problem}"
            yield Finding(mark.path, cause, "nothing; the rest of the log was read", is_fault=False)
    for path, reason in reasons.items():
        if os.path.lexists(path):
            cause, _, remedy = reason.partition("; ")
            yield Finding(path, cause, remedy or "move it away")
    for path in survey.strangers:
        yield Finding(path, "in no format that memtui knows", "write it as plain JSONL: see docs/agents.md", False)


def _torn(store: Store, logs: list[Log]) -> Iterator[Finding]:
    stamps = {mark.path: mark.stamp for mark in store.bookmarks.with_state(jsonl.TORN)}
    for log in logs:
        if stamps.get(ingest.bookmark_name(log)) == log.stamp:
            yield Finding(log.name, "its last line is unfinished", "nothing; it is read once it is whole", False)


def _choices(store: Store, settings: Settings) -> Iterator[Finding]:
    for folder in discovery.extra_folders(settings.watch):
        if not os.path.exists(folder):
            yield Finding(str(folder), "is in watch.folders, but does not exist", f"correct {locations.settings()}")
    if settings.watch.exclude_projects:
        count = len(store.bookmarks.with_state(ingest.EXCLUDED))
        cause = f"{plural(count, 'log')} left out for {', '.join(settings.watch.exclude_projects)}"
        yield Finding("Excluded projects", cause, "to read them, change watch.exclude_projects", is_fault=False)


def _machinery(store: Store, now: Standing, logs: list[Log]) -> Iterator[Finding]:
    set_aside = {mark.path for mark in now.problems if mark.problem.startswith(ingest.UNREADABLE)}
    unread = [log for log in ingest.unread(store, logs) if ingest.bookmark_name(log) not in set_aside]
    if not logs:
        yield Finding("Logs", "none found", "if yours are elsewhere, add their folder to watch.folders", False)
    if unread and not now.running:
        yield Finding("Logs", f"{len(unread):,} not read yet", "run `memtui sync`", is_fault=False)
    if now.paused:
        yield Finding("Sidecar", "paused", "run `memtui unpause`", is_fault=False)
    if now.trouble:
        cause, _, remedy = now.trouble.rstrip(".").partition(". ")
        yield Finding("Sidecar", cause, remedy)
    if now.build and now.build.problem:
        cause, _, remedy = now.build.problem.rstrip(".").rpartition(". ")
        yield Finding("llama.cpp", cause, remedy)
    elif now.build:
        yield Finding("llama.cpp", f"is {now.build.percent}% built", "nothing; proposals start when it is done", False)
    for path in integrity.models():
        if integrity.is_damaged(path, thorough=True):
            yield Finding(str(path), "is a damaged model, and is not used", "run `memtui models pull`")
    if not catalog.EMBEDDER.path.exists():
        yield Finding("Embedder", "missing, so nothing is proposed", "run `memtui models pull`", is_fault=False)
    elif not catalog.JUDGE.path.exists():
        yield Finding("Judge", "missing, so more proposals are wrong", "run `memtui models pull`", is_fault=False)
    if (free := shutil.disk_usage(store.path.parent).free) < _LITTLE_SPACE:
        yield Finding(str(store.path), f"only {free // 2**20} MB is free on its disk", "free some space")
    for error, count in Counter(task.error for task in now.failures).most_common():
        yield Finding("Background work", f"{plural(count, 'task')} failed: {error}", "run `memtui sync` to try again")
