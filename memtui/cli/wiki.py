"""The Wiki. Each command first reads the documents that have changed."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import here, json_option, open_store, progress_bars, say, say_json, tell
from memtui.cli.output import progress_bar, say_listing
from memtui.codegraph.index import index_project
from memtui.codegraph.listing import project_root
from memtui.config import load_settings
from memtui.distill.layers.page_ties import ties
from memtui.inference import runtime
from memtui.inference.models import Models
from memtui.recall.pages import embed_batch, search_pages
from memtui.records import Project
from memtui.store import Store
from memtui.store.wiki.records import Page, Reach
from memtui.text import plural
from memtui.wiki.folders import add_folder, remove_folder
from memtui.wiki.index import Indexed, index_wiki
from memtui.wiki.reading import Connection, read_page
from memtui.wiki.report import report

_folder_argument = click.argument("folder", type=click.Path(path_type=Path))


@click.group("wiki")
def wiki_command() -> None:
    """Read and search this project's documents."""


@wiki_command.command("index")
@json_option
def index_command(as_json: bool) -> None:
    """Read the documents that have changed, and embed them if the embedder is there."""
    _index_and_embed(open_store(), as_json)


@wiki_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the pages."""
    store, project = _current()
    pages = store.wiki.pages(project.id)
    nothing = "This project has no documents. Add a folder of them with `memtui wiki add`."
    say_listing(as_json, list(map(_page, pages)), (f"{page.path}  {page.title}" for page in pages), nothing)


@wiki_command.command("show")
@click.argument("title")
@click.option("--section", default="", help="Only this section, and those below it.")
@json_option
def show_command(title: str, section: str, as_json: bool) -> None:
    """Print a page with its links and backlinks. TITLE may be a path, and may end in #section."""
    store, project = _current()
    read = read_page(store, project.id, title, section)
    tied = ties(store, project.id, read)
    code = {named.name: named.symbol.place if named.symbol else named.path for named in read.code}
    memory = {
        "scenarios": [scenario.name for scenario in tied.scenarios],
        "dossiers": [entity.name for entity in tied.dossiers],
        "decisions": [decision.text for decision in tied.decisions],
    }
    if as_json:
        outline = [{"title": part.title, "level": part.level, "line": part.line} for part in read.outline]
        links = {"links": list(map(_connection, read.links)), "backlinks": list(map(_connection, read.backlinks))}
        say_json({**_page(read.page), "text": read.text, "sections": outline, **links, "code": code, **memory})
        return
    say(f"{read.section.trail if read.section else read.page.title} ({read.page.path})\n\n{read.text}")
    _say_group("Links", [_link_line(link) for link in read.links])
    _say_group("Backlinks", [f"{link.title}  {link.path}:{link.line}" for link in read.backlinks])
    _say_group("Code", [f"{name}  {place}" if name != place else name for name, place in code.items()])
    for heading, lines in memory.items():
        _say_group(heading.capitalize(), lines)


@wiki_command.command("search")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=10, show_default=True)
@json_option
def search_command(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find sections by their words and their meaning."""
    store, project = _current()
    hits = search_pages(store, Models(load_settings().models), " ".join(query), project.id, limit)
    found = [_page(h.page) | {"section": h.section.title, "line": h.section.line, "excerpt": h.excerpt} for h in hits]
    lines = (f"{hit.page.path}:{hit.section.line}  {hit.section.trail}\n    {hit.excerpt}".rstrip() for hit in hits)
    say_listing(as_json, found, lines, "No page speaks of that.")


@wiki_command.command("report")
@click.option("--strict", is_flag=True, help="Exit with 1 if a link is broken.")
@json_option
def report_command(strict: bool, as_json: bool) -> None:
    """List broken links, pages that nothing links to, and documents that were skipped."""
    store, project = _current()
    found = report(store, project.id)
    if as_json:
        pages = {"orphans": list(map(_page, found.orphans)), "skipped": {p.path: p.skipped for p in found.skipped}}
        say_json(asdict(found) | pages)
    else:
        counts = plural(len(found.broken), "broken link"), plural(len(found.orphans), "orphan")
        say(f"{plural(found.pages, 'page')}, {plural(found.links, 'link')}: {' and '.join(counts)}.")
        _say_group("Broken links", [f"{link.path}:{link.line}  {link.target}  ({link.why})" for link in found.broken])
        _say_group("Orphans", [f"{page.path}  {page.title}" for page in found.orphans])
        _say_group("Skipped", [f"{page.path}  ({page.skipped})" for page in found.skipped])
    if strict and found.broken:
        raise click.exceptions.Exit(1)


@wiki_command.command("add")
@_folder_argument
@json_option
def add_command(folder: Path, as_json: bool) -> None:
    """Make the documents in FOLDER part of this project's Wiki."""
    store = open_store()
    add_folder(store, here(store), Path.cwd(), folder)
    _index_and_embed(store, as_json)


@wiki_command.command("remove")
@_folder_argument
@json_option
def remove_command(folder: Path, as_json: bool) -> None:
    """Take an added FOLDER out of the Wiki. Its files stay as they are."""
    store = open_store()
    remove_folder(store, here(store), folder)
    _index_and_embed(store, as_json)


@wiki_command.command("folders")
@json_option
def folders_command(as_json: bool) -> None:
    """List the folders that were added."""
    store = open_store()
    folders = store.wiki.folders(here(store).id)
    say_listing(as_json, folders, folders, "No folder has been added. Add one with `memtui wiki add`.")


def _index(store: Store) -> tuple[Project, Indexed]:
    root = project_root(Path.cwd())
    project = here(store)
    with progress_bar("Listing") as progress:
        indexed = index_wiki(store, project, root, progress)
        index_project(store, project, root, progress)  # pages are linked to the code as it is now
    for problem in indexed.problems:
        tell(problem)
    return project, indexed


def _current() -> tuple[Store, Project]:
    store = open_store()
    return store, _index(store)[0]


def _index_and_embed(store: Store, as_json: bool) -> None:
    project, indexed = _index(store)
    models, waiting = Models(load_settings().models), store.wiki.passages.count_waiting(project.id)
    if waiting and models.has_embedder:
        with progress_bars() as bars:
            bar = bars.add_task("Embedding", total=sum(waiting.values()))
            for page_id in waiting:
                while count := embed_batch(store, models, page_id):
                    bars.advance(bar, count)
    elif waiting and (build := runtime.unfinished_build()):
        tell(f"Pages are found by keywords alone for now. {build.summary}")
    elif waiting:
        tell("Pages are found by keywords alone until you run `memtui models pull`.")
    found = report(store, project.id)
    troubles = {"broken link": len(found.broken), "orphan": len(found.orphans), "skipped file": len(found.skipped)}
    if as_json:
        counts = {"broken": len(found.broken), "orphans": len(found.orphans), "skipped": len(found.skipped)}
        say_json({"pages": found.pages, "links": found.links, "changed": indexed.changed, **counts})
        return
    say(f"{plural(found.pages, 'page')}, {plural(found.links, 'link')}; {plural(indexed.changed, 'document')} changed.")
    if listed := [plural(count, noun) for noun, count in troubles.items() if count]:
        tell(f"{', '.join(listed)}: see `memtui wiki report`.")


def _page(page: Page) -> dict[str, object]:
    return {"title": page.title, "path": page.path, "format": page.format}


def _connection(end: Connection) -> dict[str, object]:
    return {"title": end.title, "path": end.path, "line": end.line, "reach": end.link.to.reach}


def _link_line(end: Connection) -> str:
    if end.link.to.reach.is_broken:
        return f"{end.title}  (broken)"
    return f"{end.title}  {end.path}" if end.link.to.reach is Reach.PAGE else end.title


def _say_group(heading: str, lines: Sequence[str]) -> None:
    if lines:
        say("\n  ".join([f"\n{heading}", *lines]))
