"""Connecting agents, watching from login, and trying a trigger."""

import sqlite3
import sys
from collections.abc import Sequence

import click

from memtui.cli.common import json_option, open_store, say, say_json, tell
from memtui.core import conditions
from memtui.deliver.connect import health, login, plans
from memtui.deliver.connect.agents import AGENTS, Agent, agent_named
from memtui.deliver.connect.changes import Change
from memtui.deliver.connect.receipts import receipt_of
from memtui.deliver.connect.skills import install_skills
from memtui.distill.triggers import past_calls, triggers
from memtui.errors import MemtuiError
from memtui.store import explain
from memtui.text import day, one_line, plural, printable

_SHOWN_CALLS = 15
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}

_yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")


@click.command("connect")
@click.argument("name", metavar="[AGENT]", required=False)
@click.option("--all", "every", is_flag=True, help="Every agent that is found on this machine.")
@click.option("--hot/--no-hot", default=None, help="Whether sessions start with where work stands, from raw history.")
@_yes_option
@_dry_run_option
@json_option
def connect_command(name: str | None, every: bool, hot: bool | None, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Set up an agent's hooks, MCP server and Skills, or repair them. With no AGENT, list them."""
    if name is None and not every:
        _list_agents(as_json)
        return
    agents = _chosen(name, every)
    changes = {agent: plans.plan(agent, connected=True).changes for agent in agents}
    all_changes = [change for each in changes.values() for change in each]
    problems: list[str] = []
    if agreed := _agree(all_changes, yes, dry_run, as_json):
        new = [agent for agent in agents if changes[agent] and receipt_of(agent.key) is None]
        hot_if_new = hot
        if hot is None and not yes and any(agent.has_hooks for agent in new):
            hot_if_new = click.confirm(plans.HOT_QUESTION, err=True)
        for agent in agents:
            plans.connect(agent, hot=hot_if_new if agent in new else hot)
            tell(f"{agent.title} gets {agent.gets}. {agent.next_step if changes[agent] else 'It was up to date.'}")
        problems = _install_skills()
        if new and not yes and login.is_possible() and not login.is_on():
            if click.confirm("Run `memtui watch` at login, to learn from sessions as they happen?", err=True):
                login.switch(on=True)
        elif all_changes and not login.is_on():
            tell("Prompts are matched by meaning while `memtui watch` runs; `memtui login` starts it at login.")
    _report(all_changes, agreed, problems, as_json)


@click.command("disconnect")
@click.argument("name", metavar="AGENT")
@_yes_option
@_dry_run_option
@json_option
def disconnect_command(name: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Take memtui out of an agent's settings again."""
    agent = agent_named(name)
    was_connected, changes = receipt_of(agent.key), plans.plan(agent, connected=False).changes
    problems: list[str] = []
    if agreed := _agree(changes, yes, dry_run, as_json):
        plans.disconnect(agent)
        problems = _install_skills()
        tell(f"{agent.title} {'is disconnected' if changes or was_connected else 'was not connected'}.")
    _report(changes, agreed, problems, as_json)


@click.command("login")
@click.option("--off", is_flag=True, help="Stop it, and no longer start it.")
@_yes_option
@_dry_run_option
@json_option
def login_command(off: bool, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Run `memtui watch` now and at each login, with systemd or launchd."""
    change = login.plan(on=not off)
    changes = [change] if change.before != change.after else []
    if agreed := _agree(changes, yes, dry_run, as_json):
        login.switch(on=not off)
        tell(f"`memtui watch` {'does not start' if off else 'starts'} at login.")
    _report(changes, agreed, [], as_json)


@click.command("trigger")
@click.argument("memory_id", metavar="ID", type=int)
@click.argument("trigger", required=False)
@json_option
def trigger_command(memory_id: int, trigger: str | None, as_json: bool) -> None:
    """Show a memory's trigger and the past calls that it matches, or try another.

    Nothing is saved: `memtui edit ID --trigger TRIGGER` does that.
    """
    store = open_store()
    memory = store.memories.get(memory_id)
    trigger = triggers.checked(memory.trigger if trigger is None else trigger)
    preview = past_calls.preview(store, conditions.of_memory(trigger, memory.origin), past_calls.reach_of(memory))
    outcomes = triggers.explain(trigger, memory.origin)
    if as_json:
        matched = [{"at": turn.at, "tool": turn.tool, "text": past_calls.call_line(turn)} for turn in preview.matched]
        say_json(
            {
                "trigger": trigger,
                "reminds_before": triggers.describe(trigger),
                "outcomes": outcomes,
                "searched": len(preview.searched),
                "stopped": len(preview.stopped),
                "matched": matched,
            }
        )
    elif not trigger:
        say(f"It has no trigger. Try one: memtui trigger {memory_id} 'run git push; edit src/gen/'")
    else:
        say("\n".join([trigger, *outcomes, preview.summary()]))
        for turn in preview.matched[:_SHOWN_CALLS]:
            say(f"  {day(turn.at)}  {one_line(past_calls.call_line(turn), 100)}")


def _chosen(name: str | None, every: bool) -> list[Agent]:
    if name is not None and every:
        raise MemtuiError("--all does not go with an agent's name. Leave one of them out.")
    if name is not None:
        agent = agent_named(name)
        if not agent.is_found:
            tell(f"{agent.title} was not found on this machine. Its files can be written all the same.")
        return [agent]
    found = [agent for agent in AGENTS if agent.is_found]
    if not found:
        raise MemtuiError("No agent was found on this machine. Name one, as in `memtui connect claude`.")
    return found


def _install_skills() -> list[str]:
    try:
        return install_skills(open_store())
    except (MemtuiError, sqlite3.Error) as error:
        cause = explain(error) if isinstance(error, sqlite3.Error) else error
        return [f"The Skill folders in your projects were left as they are. {cause}"]


def _list_agents(as_json: bool) -> None:
    receipts = {agent: receipt_of(agent.key) for agent in AGENTS}
    if as_json:
        say_json(
            [
                {"agent": a.name, "found": a.is_found, "connected": r is not None, "hot": bool(r and r.hot)}
                for a, r in receipts.items()
            ]
        )
        return
    causes = {ailment.agent: f"connected, but {ailment.cause}" for ailment in health.ailments()}
    for agent, receipt in receipts.items():
        state = "connected" if receipt else "found" if agent.is_found else "not found"
        say(f"{agent.name:10} {agent.title:12} {causes.get(agent.name, state)}")
    tell("Connect one with `memtui connect AGENT`, or all that were found with `memtui connect --all`.")


def _agree(changes: Sequence[Change], yes: bool, dry_run: bool, as_json: bool) -> bool:
    """Show the diff and ask."""
    for change in changes:
        name, *lines = map(printable, change.diff())
        click.secho(name, bold=True, err=as_json)
        for line in lines:
            click.secho(line, fg=_COLOURS.get(line[:1]), err=as_json)
    if dry_run or yes or not changes:
        return not dry_run
    try:
        agreed = click.confirm(f"Change {plural(len(changes), 'file')}?", err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise MemtuiError("Nobody answered, so nothing was changed. Pass --yes to go ahead.") from None
    if not agreed:
        raise MemtuiError("Nothing was changed.")
    return True


def _report(changes: Sequence[Change], made: bool, problems: list[str], as_json: bool) -> None:
    for problem in problems:
        tell(problem)
    if as_json:
        files = [{"path": str(change.path), "diff": "\n".join(change.diff()[1:])} for change in changes]
        say_json({"made": made, "changes": files, "problems": problems})
