import shutil
import subprocess

import pytest

from memtui.core import repository
from memtui.sources.projects import project_at


@pytest.fixture
def worktree(world, shop):
    world.git(shop, "commit", "--allow-empty", "-m", "start")
    world.git(shop, "worktree", "add", "../ticket-7")
    return shop.with_name("ticket-7")


def test_subfolders_links_and_worktrees_are_one_project(world, store, shop, worktree):
    (world.home / "link").symlink_to(shop)
    projects = {project_at(store, folder) for folder in (worktree, shop, shop / "src", world.home / "link")}
    assert [project.name for project in projects] == ["shop"]
    assert (repository.branch(str(shop)), repository.branch(str(worktree))) == ("main", "ticket-7")


def test_the_branch_is_known_in_a_reftable_repository(world):
    try:
        world.git(world.home, "init", "--ref-format=reftable", "--initial-branch=ticket-7", "shop")
    except subprocess.CalledProcessError:
        pytest.skip("reftable needs git 2.45")
    assert repository.branch(str(world.home / "shop")) == "ticket-7"


def test_namesakes_are_two_projects(world, store, shop):
    assert project_at(store, shop).id != project_at(store, world.project("client/shop")).id


def test_a_renamed_project_keeps_its_history(store, shop):
    before = project_at(store, shop)
    after = project_at(store, shop.rename(shop.with_name("store")))
    assert (after.id, after.name, project_at(store, shop / "src").id) == (before.id, "store", before.id)


def test_a_deleted_worktree_stays_with_its_project(store, shop, worktree):
    project = project_at(store, worktree)
    shutil.rmtree(worktree)
    gone = (worktree, worktree / "src", shop / ".claude/worktrees/old")
    assert {project_at(store, folder).id for folder in gone} == {project.id}


def test_clones_of_one_remote_are_one_project_however_it_is_spelled(world, store, shop):
    world.git(shop, "remote", "add", "origin", "git@example.com:team/shop.git")
    assert project_at(store, shop).id == project_at(store, "/gone/copy", "https://ann:x@example.com/Team/shop").id


def test_another_repository_cloned_to_the_same_place_is_another_project(world, store, shop):
    world.git(shop, "remote", "add", "origin", "git@example.com:team/shop.git")
    before = project_at(store, shop)
    shutil.rmtree(shop)
    world.git(world.project("shop"), "remote", "add", "origin", "git@example.com:rival/shop.git")
    assert project_at(store, shop).id != before.id


def test_a_dotfiles_repository_does_not_swallow_the_folders_below_it(world, store):
    world.git(world.home, "init", "-q")
    (notes := world.home / "notes").mkdir()
    assert project_at(store, notes).id != project_at(store, world.home).id


def test_a_folder_from_windows_gets_its_name(store):
    assert project_at(store, "C:\\dev\\shop").name == "shop"


def test_only_another_repository_changes_a_sessions_project(world, shop, worktree):
    nested, website = world.project(f"{shop.name}/libs/ui"), world.project("website")
    assert nested.is_relative_to(shop)
    for folder in (shop / "src", nested, worktree, world.home):
        assert repository.working_folder(str(folder), str(shop)) == str(shop)
    assert repository.working_folder(str(website), str(shop)) == str(website)
    assert repository.working_folder(str(website), str(world.home)) == str(website)
