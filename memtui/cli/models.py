"""Getting and checking the models."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import click

from memtui.cli.common import json_option, progress_bars, say_json, tell
from memtui.inference import catalog, fetch


@click.group("models")
def models_command() -> None:
    """Get and check the local models."""


@models_command.command("pull")
@click.option("--writer", is_flag=True, help=f"Also get the optional writer ({catalog.WRITER.size}).")
@click.option("--progress-lines", is_flag=True, hidden=True)  # for the TUI
@json_option
def pull_command(writer: bool, progress_lines: bool, as_json: bool) -> None:
    """Download the embedder and convert it to GGUF."""
    wanted = [catalog.EMBEDDER, catalog.WRITER] if writer else [catalog.EMBEDDER]
    for model in wanted:
        if not fetch.is_whole(model.path):
            tell(f"Getting {model.repository} ({model.size}).")
            with _reporter(progress_lines) as report:
                fetch.pull(model, report)
        tell(f"Ready: {model.path}")
    if as_json:
        say_json([{"model": model.repository, "path": str(model.path)} for model in wanted])


@contextmanager
def _reporter(as_lines: bool) -> Iterator[fetch.Progress]:
    if as_lines:
        yield lambda *step: click.echo(json.dumps(step))
        return
    with progress_bars() as bars:
        bar = bars.add_task("Connecting", total=None)
        yield lambda doing, done, total: bars.update(bar, description=doing, completed=done, total=total or None)
