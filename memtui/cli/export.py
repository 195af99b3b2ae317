"""Context packs and memory packs."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from memtui.cli.common import all_projects_option, here, json_option, open_store, project_filter, say, say_json, tell
from memtui.config import load_settings
from memtui.core import repository
from memtui.deliver import blocks, clipboard, formats
from memtui.deliver.formats import Format
from memtui.deliver.packs import Pack, PackRequest, build_pack, record
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.recall.service import Recall
from memtui.records import SMALLEST_BUDGET
from memtui.review import loadouts
from memtui.text import day, one_line
from memtui.wiki.index import refresh_if_indexed

_NAMED_MISFITS = 20
_PACK = "pack"


@click.command("export")
@click.option("--task", default="", help="Add the lessons, documents and code that bear on this.")
@click.option("--history", is_flag=True, help="With --task: also quote past sessions on it, which are not reviewed.")
@click.option("--resume", is_flag=True, help="Add the resume card, which quotes raw history.")
@click.option("--session", "session_id", help="Hand off this session, in place of the latest.")
@click.option(
    "--budget",
    type=click.IntRange(SMALLEST_BUDGET),
    metavar="TOKENS",
    help="Its size, in tokens. Default: the pack.budget setting.",
)
@click.option("--loadout", "loadout_name", metavar="NAME", help="Only what this loadout holds.")
@click.option("--agent", default="", metavar="NAME", help="Use this agent's loadout.")
@click.option("--role", default="", envvar="MEMTUI_ROLE", metavar="NAME", help="Use this role's loadout.")
@click.option(
    "--format",
    type=click.Choice([*map(str, Format), _PACK], case_sensitive=False),
    default="markdown",
    help="Which agent or file it is for. Default: markdown.",
)
@click.option("--output", type=click.Path(path_type=Path), help="Write to this file. Your own text in it is kept.")
@click.option("--copy", is_flag=True, help="Copy it to the clipboard.")
@click.option("--keep-current", is_flag=True, help="Rewrite the file whenever memory changes, while watching.")
@click.option("--with-evidence", is_flag=True, help="For --format pack: with the quotes from your sessions.")
@click.option("--page", "pages", metavar="TITLE", multiple=True, help="For --format pack: with this Wiki page.")
@click.option("--all-projects", is_flag=True, help="For --format pack: not only this folder's project.")
@json_option
@click.pass_context
def export_command(context: click.Context, /, **options: Any) -> None:
    """Make a context pack of approved memory, or with --format pack a file for `memtui import`."""
    form, output, as_json = options.pop("format"), options.pop("output"), options.pop("as_json")
    for_pack = {name: options.pop(name) for name in ("with_evidence", "pages", "all_projects")}
    for option in context.command.params:
        is_typed = context.get_parameter_source(option.name or "") is click.core.ParameterSource.COMMANDLINE
        if is_typed and option.name in (options if form == _PACK else for_pack):
            raise MemtuiError(f"{option.opts[0]} does not go with --format {form}. Leave one of them out.")
    if form == _PACK:
        _memory_pack(output, as_json, **for_pack)
    else:
        _context_pack(Format(form), output, as_json, **options)


def _memory_pack(output: Path | None, as_json: bool, **choices: Any) -> None:
    from memtui.sharing.packs.exporting import export_pack

    store = open_store()
    exported = export_pack(store, here(store), output, **choices)
    if as_json:
        say_json({"text": exported.text, "items": len(exported.entries), "left_out": exported.left_out})
    elif not output:
        say(exported.text.rstrip("\n"))
    tell("\n".join([f"Wrote {output}: " * bool(output) + exported.summary(), *exported.left_out]))


def _context_pack(
    form: Format, output: Path | None, as_json: bool, task: str, history: bool, resume: bool, session_id: str | None,
    budget: int | None, loadout_name: str | None, agent: str, role: str, copy: bool, keep_current: bool,
) -> None:  # fmt: skip
    store, settings, folder = open_store(), load_settings(), Path.cwd()
    session = store.sessions.named(session_id) if session_id else None
    project = store.projects.get(session.project_id) if session else here(store)
    agent = agent and loadouts.agent_key(agent)
    loadout = store.loadouts.named(loadout_name) if loadout_name else store.loadouts.bound(agent, role)
    branch = repository.branch(str(folder)) if resume else None
    request = PackRequest(
        project,
        budget or loadout.budget or settings.pack.budget,
        task,
        branch,
        session,
        loadout=loadout,
        history=history,
    )
    if history and not task:
        raise MemtuiError("--history quotes the past sessions on a task. Add --task.")
    if task and not session:
        refresh_if_indexed(store, project, folder)
    recall, path = Recall(store, Models(settings.models)), output or formats.default_place(form, folder)
    if keep_current and path is None:
        raise MemtuiError("Only a file can be kept current. Add --output, or a --format that has its own place.")
    if path:
        pack = formats.export_to(store, recall, request, form, path, kept_for=folder if keep_current else None)
    else:
        pack = build_pack(store, recall, request)
        record(store, request, pack, agent, "the clipboard" if copy else "stdout")
    if copy:
        _copy(pack.text)
    if as_json or (form is Format.JSON and not path):
        say_json(formats.as_json(pack))
    elif not path and not copy:
        say(pack.text.rstrip("\n"))
    _report(pack, f"Wrote {path}: " if path else "Copied: " if copy else "")
    if path and (warning := blocks.unread_warning(path)):
        tell(warning)


def _copy(text: str) -> None:
    if not clipboard.copy(text):
        if not sys.stderr.isatty():
            raise MemtuiError("There is no clipboard here. Install wl-copy or xclip, or use --output.")
        sys.stderr.write(clipboard.terminal_code(text))


def _report(pack: Pack, lead: str) -> None:
    tell(
        lead + pack.summary()
        if pack.included or pack.no_room
        else f"{lead}Nothing is approved here yet. Review with `memtui`."
    )
    for item in pack.no_room[:_NAMED_MISFITS]:
        tell(f"  no room for {item.key}: {one_line(item.text.removeprefix('- '), 70)}")
    if pack.no_room:
        tell("Raise --budget to fit more" + ("; --json lists them all." if len(pack.no_room) > _NAMED_MISFITS else "."))


@click.command("exports")
@click.option("--release", type=click.Path(path_type=Path), help="Stop keeping this one current.")
@json_option
def exports_command(release: Path | None, as_json: bool) -> None:
    """List the exported files that are kept current."""
    store = open_store()
    if release and not store.deliveries.release_export(str(release.absolute())):
        raise MemtuiError(f"{release} is not kept current. See `memtui exports` for those that are.")
    kept = store.deliveries.kept_exports()
    if as_json:
        say_json([asdict(export) for export in kept])
    for export in [] if as_json else kept:
        say(f"{export.format:9} {export.path}" + (f"  ({export.problem})" if export.problem else ""))


@click.command("deliveries")
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, show_default=True)
@all_projects_option
@json_option
def deliveries_command(limit: int, all_projects: bool, as_json: bool) -> None:
    """List what was sent to agents, when and why."""
    store = open_store()
    deliveries = store.deliveries.recent(project_filter(store, all_projects), limit)
    if as_json:
        say_json([asdict(delivery) for delivery in deliveries])
    for each in [] if as_json else deliveries:
        say(f"{day(each.at)}  {each.agent:10} {each.channel:8} {each.item:14} {each.why}")
