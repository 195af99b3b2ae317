"""Reading logs and working on them: once, or for as long as the sidecar runs."""

import logging
import os
import signal
import threading
from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import json_option, open_store, progress_bars, say, say_json, tell
from memtui.config import load_settings
from memtui.inference import catalog, integrity
from memtui.inference.models import Models
from memtui.records import Status
from memtui.sidecar import jobs
from memtui.sidecar.status import describe, set_paused, standing
from memtui.sources import discovery, ingest, redaction
from memtui.sources.discovery import Log, Survey
from memtui.store import Store
from memtui.text import plural


@click.command("sync")
@click.option("--logs-only", is_flag=True, help="Stop once the logs are searchable by keyword.")
@click.option(
    "--from",
    "extra",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Also read this folder or file.",
)
@json_option
def sync_command(logs_only: bool, extra: tuple[Path, ...], as_json: bool) -> None:
    """Read all projects' logs once, and propose memories."""
    store, settings = open_store(), load_settings()
    named = [log for path in extra for log in discovery.logs_from(path, settings.watch)]
    if store.notes.get(redaction.VERSION_NOTE) != str(redaction.VERSION):  # upkeep is slow to import
        from memtui.sidecar.upkeep import redact_again

        for remark in redact_again(store):
            tell(remark)
    read, reset_id = 0, None
    while reset_id != store.reset_id():  # a forgetting or a restore cuts the work short, so start it again
        reset_id, survey = store.reset_id(), Survey(settings.watch).everywhere()
        read += _read(store, [*named, *survey.logs.values()])
        # Only now are all the projects known, in whose folders some agents keep their logs.
        seen = set(survey.logs).union(log.name for log in named)
        survey.in_projects([os.getcwd(), *store.sessions.folders()])
        read += _read(store, [log for log in survey.logs.values() if log.name not in seen])
        ingest.drop_stale_problems(store)
        if not logs_only:
            with store.unless_reset():
                _work(store, Models(settings.models))
    logs = len(seen.union(survey.logs))
    if not logs_only:
        from memtui.sidecar.upkeep import keep_up

        for problem in keep_up(store, settings.keeping):
            tell(problem)
    now, pending = standing(store, settings, scan=False), sum(store.memories.count_by_project(Status.PENDING).values())
    if as_json:
        say_json({"logs": logs, "read": read, "pending": pending, "backlog": now.backlog})
    tell(f"Found {plural(logs, 'log')}, {read:,} with something new. {pending:,} to review.")
    if not logs_only:
        for path in filter(integrity.is_damaged, integrity.models()):
            tell(f"The model {path} is damaged, and was not used.")
    if not logs_only and now.build:
        tell(now.build.summary)
    if not logs_only and not now.has_embedder:
        tell("Nothing can be proposed without the local models: run `memtui models pull`.")
    elif not logs_only and not now.has_judge:
        tell(f"Proposals are better with the judge ({catalog.JUDGE.size}): run `memtui models pull`.")
    if problems := len(now.problems) + len(now.failures) + len(survey.walk.refused):
        tell(f"{plural(problems, 'problem')}: see `memtui doctor`.")


def _read(store: Store, logs: list[Log]) -> int:
    if unread := ingest.unread(store, logs):
        store.turns.expect_many()
        with progress_bars() as bars:
            bar, done = bars.add_task("Reading logs", total=sum(log.size for log in unread)), 0
            for log in unread:
                with store.unless_reset():
                    for share in ingest.read_log(store, log):
                        bars.update(bar, completed=done + share * log.size)
                done += log.size
    return len(unread)


def _work(store: Store, models: Models) -> None:
    store.tasks.retry_failed()
    jobs.queue_changed_instructions(store, models)
    with progress_bars() as bars:
        bar, share = bars.add_task("", total=1), 0.0
        while done := jobs.work_once(store, models):
            job, count = done
            if not bars.disable:
                # Tasks queue further tasks. Covering a share of what is left keeps the bar from running backwards.
                share += (1 - share) * count / (count + sum(store.tasks.backlog().values()))
                bars.update(bar, description=jobs.WORK[job].doing.capitalize(), completed=share)


@click.command("watch")
@click.option("--until-stdin-closes", is_flag=True, hidden=True)  # how the TUI's sidecar ends with it, even if killed
def watch_command(until_stdin_closes: bool) -> None:
    """Follow the logs in the background, without the app."""
    from memtui.sidecar.daemon import Sidecar

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    logging.getLogger("memtui").setLevel(logging.INFO)
    settings = load_settings()
    discovery.check_settings(settings.watch)
    sidecar = Sidecar(settings)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=sidecar.stop).start())  # a handler must take no lock

    def wait_for_parent() -> None:
        while os.read(0, 1024):
            pass
        sidecar.stop()

    if until_stdin_closes:
        threading.Thread(target=wait_for_parent, daemon=True).start()
    else:
        tell("Watching your agents' logs. Ctrl-C stops.")
    sidecar.run()


@click.command("status")
@json_option
def status_command(as_json: bool) -> None:
    """Show what is watched, waiting or went wrong."""
    now = standing(open_store(), load_settings())
    if as_json:
        problems = [
            {"path": m.path, "agent": m.agent, "bad_lines": m.bad_lines, "problem": m.problem} for m in now.problems
        ]
        say_json(asdict(now) | {"backlog": now.backlog, "problems": problems})
    else:
        say("\n".join(f"{label:10}{text}" for label, text in describe(now)))


@click.command("pause")
def pause_command() -> None:
    """Pause the background work. Hooks keep working."""
    set_paused(open_store(), True)
    tell("Paused. Carry on with `memtui unpause`.")


@click.command("unpause")
def unpause_command() -> None:
    """Carry on with the background work."""
    set_paused(open_store(), False)
    tell("Carrying on.")
