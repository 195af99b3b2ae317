"""The doctor's report, for a terminal."""

import os
import sqlite3
import textwrap
from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import json_option, open_store, say, say_json
from memtui.core import locations
from memtui.sidecar.doctor import Agent, damaged, examine
from memtui.store.maintenance import database_file
from memtui.text import plural, short_path


@click.command("doctor")
@click.option("--folders", is_flag=True, help="Also list every folder that is looked in.")
@json_option
def doctor_command(folders: bool, as_json: bool) -> None:
    """Show what was found, what was skipped and why, and what to do. Exits 1 if it finds a problem."""
    try:
        report = examine(open_store())
    except sqlite3.DatabaseError as error:
        if not database_file.is_damage(error):
            raise
        report = damaged(Path(locations.database()))
    faults = sum(finding.is_fault for finding in report.findings)
    if as_json:
        say_json(asdict(report))
    else:
        _show_agents(report.agents, folders)
        for finding in report.findings:
            say(f"{'✗' if finding.is_fault else '·'} {short_path(finding.subject)}")
            say(f"  {finding.cause}\n  To do: {finding.remedy}\n")
        say(f"{plural(faults, 'problem')} found." if faults else "No problems found.")
    click.get_current_context().exit(1 if faults else 0)


def _show_agents(agents: list[Agent], folders: bool) -> None:
    shown = [agent for agent in agents if folders or agent.logs or agent.sessions or agent.excluded]
    for agent in shown:
        found = f"{plural(agent.logs, 'log'):>12} {agent.size / 1e6:>9,.1f} MB {plural(agent.sessions, 'session'):>16}"
        say(f"{agent.title:20}{'excluded by watch.exclude_agents' if agent.excluded else found}")
        for folder in agent.folders if folders else []:
            say(f"  {short_path(folder)}{'' if os.path.exists(folder) else ' (not there)'}")
    if absent := [agent.title for agent in agents if agent not in shown and agent.folders]:
        say(textwrap.fill(f"No logs of {', '.join(absent)}. Add --folders to see where memtui looks.", 79))
    if agents:
        say()
