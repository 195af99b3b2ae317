"""Getting and checking the models."""

from contextlib import nullcontext
from dataclasses import asdict

import click

from memtui.cli.common import json_option, open_store, say, say_json, tell
from memtui.cli.output import progress_bar
from memtui.config import load_settings
from memtui.inference import catalog, fetch
from memtui.inference.models import Models


@click.group("models")
def models_command() -> None:
    """Get and check the local models."""


@models_command.command("pull")
@click.option("--writer", is_flag=True, help=f"Also get the optional writer ({catalog.WRITER.size}).")
@click.option("--no-judge", is_flag=True, help=f"Go without the judge ({catalog.JUDGE.size}), and get worse proposals.")
@click.option("--progress-lines", is_flag=True, hidden=True)  # for the TUI
@json_option
def pull_command(writer: bool, no_judge: bool, progress_lines: bool, as_json: bool) -> None:
    """Download the embedder and the judge, check them, and convert them to GGUF."""
    wanted = [catalog.EMBEDDER]
    if writer:
        wanted.append(catalog.WRITER)
    if not no_judge:
        wanted.append(catalog.JUDGE)
    missing = [model for model in wanted if not fetch.is_whole(model.path)]
    for model in missing:
        tell(f"Getting {model.repository} ({model.size}).")
    with nullcontext(_say_step) if progress_lines else progress_bar("Connecting") as report:
        fetch.pull_all(missing, report)
    for model in wanted:
        tell(f"Ready: {model.path}")
    if as_json:
        say_json([{"model": model.repository, "path": str(model.path)} for model in wanted])


@models_command.command("check")
@json_option
def check_command(as_json: bool) -> None:
    """Try the writer at each duty. It is used only where it beats going without."""
    from memtui.distill import probation
    from memtui.distill.writing import Duty

    store, models = open_store(), Models(load_settings().models)
    models.embedder()
    if models.writer_name() is None:
        tell("The embedder works. There is no writer; `memtui models pull --writer` gets one.")
    results = {}
    for duty in Duty if models.writer_name() else ():
        results[duty] = result = probation.examine(store, models, duty)
        verdict = "used" if result.passed else "not used"
        if not as_json:
            say(f"{duty:8} {result.with_writer} of {result.cases} right, {result.without} without it: {verdict}")
        if result.problem:
            tell(result.problem)
    if as_json:
        say_json({duty: asdict(result) | {"passed": result.passed} for duty, result in results.items()})


def _say_step(doing: str, done: int, total: int) -> None:
    say_json([doing, done, total])
