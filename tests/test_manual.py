"""What the help and the docs show is what memtui takes."""

import re
import shlex
from pathlib import Path

import click
import pytest

from memtui.cli import memtui
from memtui.cli.listing import COMMANDS
from memtui.home import settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def shown_in(page):
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL):
        for line in re.findall(r"^(?:\w+=\S+ )?memtui (?!hook)(.*)", block, re.MULTILINE):
            yield re.split(r" +[#>|]", f" {line}")[0].strip()


LINES = {*(each for listed in COMMANDS.values() for each in listed.examples), *(e for p in PAGES for e in shown_in(p))}


def parse(line):
    """Without running it. That a file is there is all that is taken on trust."""
    command, arguments, context = memtui, shlex.split(line), None
    while True:
        if not isinstance(command, click.Group):
            return command.make_context(command.name, arguments, context)
        context = click.Context(command, context)
        _, arguments, _ = command.make_parser(context).parse_args(arguments)
        if not arguments:
            return context
        _, command, arguments = command.resolve_command(context, arguments)


@pytest.fixture(autouse=True)
def any_file_exists(monkeypatch):
    for kind in (click.Path, click.File):
        monkeypatch.setattr(kind, "convert", lambda self, value, *_: value)


@pytest.mark.parametrize("line", sorted(LINES))
def test_every_command_that_is_shown_is_understood(line):
    assert parse(line).command.callback


@pytest.mark.parametrize("line", ["approve twelve", "export --form x", "team synch"])
def test_a_wrong_one_would_be_noticed(line):
    with pytest.raises(click.UsageError):
        parse(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall("^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], path


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [key for key in settings.declared() if f"`{key}`" not in page] == []


def test_a_misspelt_command_gets_a_suggestion(world):
    assert "Did you mean `memtui approve`?" in world.error("aprove", "1")
