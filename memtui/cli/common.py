"""What every command shares: its options, its project and its two streams."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memtui.core import profiles
from memtui.records import Project
from memtui.sources.projects import project_at
from memtui.store import Store
from memtui.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
all_projects_option = click.option("--all-projects", is_flag=True, help="Not only this folder's project.")


def open_store() -> Store:
    """The store, closed when the command ends."""
    return click.get_current_context().with_resource(Store())


def profile_for(folder: Path) -> AbstractContextManager[None]:
    """The profile that the user named, or else the one that claims `folder`."""
    return profiles.using(click.get_current_context().find_root().params["profile"], str(folder))


def here(store: Store) -> Project:
    return project_at(store, Path.cwd())


def project_filter(store: Store, all_projects: bool) -> int | None:
    return None if all_projects else here(store).id


def say(text: str = "") -> None:
    """A result, on stdout."""
    click.echo(printable(text))


def tell(text: str) -> None:
    """A remark, on stderr."""
    click.echo(printable(text), err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Bars on stderr, if that is a terminal, which leave nothing behind."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        yield progress
