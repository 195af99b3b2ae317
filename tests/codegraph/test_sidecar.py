import shutil
import threading
from contextlib import contextmanager
from functools import partial

from memtui.codegraph import lookup
from memtui.config import load_settings
from memtui.sidecar.repositories import follow_repositories
from memtui.sidecar.status import set_paused
from memtui.sources.projects import project_at
from tests.support.world import wait_until


@contextmanager
def following():
    stop, reported = threading.Event(), []
    arguments = load_settings(), stop, lambda _store, _project, root: reported.append(root), print
    thread = threading.Thread(target=follow_repositories, args=arguments)
    thread.start()
    try:
        yield reported
    finally:
        stop.set()
        thread.join()


def work_in(world, *folders):
    for folder in folders:
        world.claude(folder).user("Add a cart")
    world.run("sync", "--logs-only")


def test_a_project_is_followed_through_edits_new_folders_documents_and_commits(repo, world):
    def knows(name):
        return lookup.symbols_named(repo.store, repo.id, name)

    repo.save({"a.py": "def first(): ..."})
    with following() as reported:
        work_in(world, repo.folder)
        wait_until(lambda: knows("first"))
        repo.save({"a.py": "def second(): ...", "new/deep/b.py": "def third(): ..."})
        wait_until(lambda: knows("second") and knows("third"))
        repo.commit("Add more")
        wait_until(lambda: repo.store.code.commits(repo.id))
        repo.save({"new/deep/notes.md": "# Notes"})
        wait_until(lambda: repo.store.code.file(repo.id, "new/deep/notes.md"))
        wait_until(lambda: len(reported) >= 4)
        shutil.rmtree(repo.folder / "new")
        for name in "fourth", "fifth":
            repo.save({"new/deep/b.py": f"def {name}(): ..."})
            wait_until(partial(knows, name))
    assert set(reported) == {repo.folder}


def test_home_plain_folders_and_excluded_projects_are_left_alone(repo, world, store):
    secret, plain = world.project("secret"), world.home / "plain"
    plain.mkdir()
    world.git(world.home, "init", "-q")
    work_in(world, repo.folder, world.home, plain, secret)
    world.settings('[watch]\nexclude_projects = ["~/code/secret"]')
    with following() as reported:
        wait_until(lambda: reported)
        repo.save({"a.py": ""})
        wait_until(lambda: len(reported) == 2)
    assert [store.code.root(project_at(store, folder).id) for folder in (world.home, plain, secret)] == [None] * 3


def test_what_changes_during_a_pause_is_indexed_after_it(repo, world, store):
    work_in(world, repo.folder)
    with following() as reported:
        wait_until(lambda: reported)
        set_paused(store, True)
        repo.save({"a.py": ""})
        assert not threading.Event().wait(2.5)  # long enough for two ticks
        assert store.code.files(repo.id) == []
        set_paused(store, False)
        wait_until(lambda: store.code.files(repo.id))


def test_without_git_the_sidecar_says_that_it_cannot_index(world, shop, monkeypatch):
    world.claude(shop).user("hello")
    world.run("sync", "--logs-only")
    monkeypatch.setenv("PATH", "")
    with world.sidecar():
        assert "git is not installed" in wait_until(lambda: world.json("status")["trouble"])
