"""Connecting and disconnecting. Every file is worked out before any is written, so one bad file changes nothing."""

from dataclasses import dataclass, replace
from pathlib import Path

from memtui.deliver.connect import health, launch
from memtui.deliver.connect.agents import Agent
from memtui.deliver.connect.changes import Change, missing_folders, remove_if_empty, unchanged
from memtui.deliver.connect.receipts import SETUP_VERSION, Receipt, Trace, keep_receipt, receipt_of
from memtui.deliver.connect.settings_files import Entry, SettingsText, note_undo, undone
from memtui.errors import MemtuiError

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
                after, trace = _with(now, wanted[path], trace)
                left = health.contents(after or "")
                trace.hooks, trace.has_server = left.hooks, left.has_server
                traces[str(path)] = trace
            else:
                after = _without(now, trace)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "it is nested too deeply"
            raise MemtuiError(f"Nothing was changed, because of {path}: {cause}. Correct it and try again.") from error
        if after != now.before:
            changes.append(replace(now, after=after))
    if connected:  # a file from an earlier connection that no longer names memtui is not missed
        traces = {name: trace for name, trace in traces.items() if Path(name) in wanted or _names_memtui(Path(name))}
    return Plan(changes, traces)


def connect(agent: Agent, *, hot: bool | None = None) -> None:
    """Plans anew, since the agent may have saved its settings after the diff was shown. None keeps `hot` as is."""
    steps, earlier = plan(agent, connected=True), receipt_of(agent.key) or Receipt()
    receipt = Receipt(earlier.hot if hot is None else hot, steps.traces, launch.program()[0], SETUP_VERSION)
    keep_receipt(agent.key, receipt)  # first, so that a failure halfway can be undone
    for change in steps.changes:
        change.make()


def disconnect(agent: Agent) -> None:
    """This needs no store, so that a damaged or newer one cannot keep memtui in an agent's settings."""
    steps = plan(agent, connected=False)
    for change in steps.changes:
        change.make()
    remove_if_empty(folder for trace in steps.traces.values() for folder in trace.folders)
    keep_receipt(agent.key, None)


def _names_memtui(path: Path) -> bool:
    return path.is_file() and "memtui" in (unchanged(path).before or "")


def _with(now: Change, wanted: list[Entry] | str, old: Trace) -> tuple[str | None, Trace]:
    folders = missing_folders(now.path) or old.folders
    if isinstance(wanted, str):
        return wanted, Trace(created=True, folders=folders)
    settings = SettingsText(now.path, now.before or "")
    entries = settings.with_choices(wanted)
    lacking = settings.lacking(entries)
    if lacking == []:
        return now.before, old
    without_ours = _without(now, old)
    bare = SettingsText(now.path, without_ours or "")
    trace = Trace(without_ours is None, folders, bare.empty_parents(entries))
    if lacking is None:  # memtui has moved, say
        settings, lacking = bare, entries
    for entry in lacking:
        settings.add(entry)
    note_undo(trace, without_ours or "", settings.text)
    return settings.text, trace


def _without(now: Change, trace: Trace) -> str | None:
    if now.before is None or now.path.name == "memtui.js":
        return None
    text = undone(trace, now.before)
    if text is None:
        settings = SettingsText(now.path, now.before)
        settings.remove_ours(trace.were_empty)
        text = settings.text
    is_our_file = trace.created or now.path.stem == "memtui"
    return None if is_our_file and "".join(text.split()) in ("", "{}", '{"version":1}') else text
