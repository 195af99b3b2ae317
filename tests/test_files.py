import subprocess
import sys

import pytest

from memtui import files
from memtui.errors import MemtuiError
from memtui.git import GitError, run_git


def test_the_draft_of_a_killed_write_goes_with_the_next_write(world):
    script = (
        "import os, pathlib; from memtui import files; os.fsync = lambda _: os._exit(9);"
        " files.write_atomically(pathlib.Path('a'), b'text')"
    )
    subprocess.run([sys.executable, "-c", script], check=False)
    assert len(list(world.home.iterdir())) == 1
    (world.home / ".memtui-settings").write_text("the user's own")
    files.write_atomically(world.home / "b", b"text")
    assert sorted(path.name for path in world.home.iterdir()) == [".memtui-settings", "b"]


@pytest.mark.parametrize(
    ("link", "target", "written"),
    [
        ("CLAUDE.md", "../../.bashrc", "CLAUDE.md"),
        ("CLAUDE.md", ".git/config", "CLAUDE.md"),
        (".claude", "../other", ".claude/skills/a/SKILL.md"),
    ],
)
def test_nothing_is_written_through_a_link_that_leaves_the_projects_files(world, shop, link, target, written):
    world.project("other")
    (shop / link).symlink_to(target)
    with pytest.raises(MemtuiError, match="behind a link"):
        files.write_atomically(shop / written, b"Zanzibarco")
    assert not any(b"Zanzibarco" in path.read_bytes() for path in world.home.rglob("*") if path.is_file())


def test_a_link_within_the_project_and_one_to_the_users_dotfiles_are_followed(world, shop):
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    (own := world.home / ".claude").mkdir()
    world.git(own, "init", "-q")
    (own / "settings.json").symlink_to("../dotfiles.json")
    for link, target in (
        (shop / "CLAUDE.md", shop / "AGENTS.md"),
        (own / "settings.json", world.home / "dotfiles.json"),
    ):
        files.write_atomically(link, b"text")
        assert (link.is_symlink(), target.read_bytes()) == (True, b"text")


def test_a_refused_push_gives_the_reason_behind_a_blank_remote_line(world, shop):
    world.git(world.home, "init", "-q", "--bare", "team.git")
    hook = world.home / "team.git/hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho\necho 'Only on Tuesdays.'\nexit 1\n")
    hook.chmod(0o700)
    world.git(shop, "commit", "--allow-empty", "-m", "start")
    with pytest.raises(GitError, match="Only on Tuesdays"):
        run_git("-C", str(shop), "push", str(world.home / "team.git"), "main")
