"""Connecting and disconnecting. Every file is worked out before any is written, so one bad file changes nothing."""

from dataclasses import dataclass, replace
from pathlib import Path

from memtui.deliver.connect.agents import Agent
from memtui.deliver.connect.changes import Change, missing_folders, remove_if_empty, unchanged
from memtui.deliver.connect.receipts import Receipt, Trace, keep_receipt, receipt_of
from memtui.deliver.connect.settings_files import Entry, SettingsText, note_undo, undone
from memtui.deliver.connect.skills import install_skills
from memtui.errors import MemtuiError
from memtui.store import Store

HOT_QUESTION = "Start sessions with where work stands? It quotes raw history, which you have not reviewed."


@dataclass(frozen=True)
class Plan:
    changes: list[Change]
    traces: dict[str, Trace]


def plan(agent: Agent, *, connected: bool) -> Plan:
    """What it takes for the agent to be connected, or not."""
    traces = dict((receipt_of(agent.key) or Receipt()).traces)
    wanted = agent.wanted(agent)
    changes = []
    for path in wanted if connected else dict.fromkeys([*wanted, *map(Path, traces)]):
        now, trace = unchanged(path), traces.get(str(path), Trace())
        try:
            if connected:
                after, traces[str(path)] = _with(now, wanted[path], trace)
            else:
                after = _without(now, trace)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "it is nested too deeply"
            raise MemtuiError(f"Nothing was changed, because of {path}: {cause}. Mend it and try again.") from error
        changes += [replace(now, after=after)] * (after != now.before)
    return Plan(changes, traces)


def connect(store: Store, agent: Agent, *, hot: bool) -> list[str]:
    """Returns why any Skill could not be installed. It plans anew: an agent may have saved since the diff was shown."""
    steps = plan(agent, connected=True)
    keep_receipt(agent.key, Receipt(hot, steps.traces))  # first, so that a failure halfway can be undone
    for change in steps.changes:
        change.make()
    return install_skills(store)


def disconnect(store: Store, agent: Agent) -> list[str]:
    steps = plan(agent, connected=False)
    for change in steps.changes:
        change.make()
    remove_if_empty(folder for trace in steps.traces.values() for folder in trace.folders)
    keep_receipt(agent.key, None)
    return install_skills(store)


def _with(now: Change, wanted: list[Entry] | str, old: Trace) -> tuple[str | None, Trace]:
    folders = missing_folders(now.path) or old.folders
    if isinstance(wanted, str):
        return wanted, Trace(created=True, folders=folders)
    if SettingsText(now.path, now.before or "").holds_just(wanted):
        return now.before, old
    before = _without(now, old)
    settings = SettingsText(now.path, before or "")
    trace = Trace(before is None, folders, settings.empty_parents(wanted))
    for entry in wanted:
        settings.add(entry)
    note_undo(trace, before or "", settings.text)
    return settings.text, trace


def _without(now: Change, trace: Trace) -> str | None:
    if now.before is None or now.path.stem == "memtui":
        return None
    text = undone(trace, now.before)
    if text is None:
        settings = SettingsText(now.path, now.before)
        settings.remove_ours(trace.were_empty)
        text = settings.text
    return None if trace.created and "".join(text.split()) in ("", "{}", '{"version":1}') else text
