"""Several users, each with a home, a store and a keyring of their own, and a team's bare repository between them."""

import os
import subprocess
from contextlib import contextmanager
from unittest import mock

import keyring

from memtui.records import Procedure
from memtui.review import skills
from memtui.sources.projects import project_at
from memtui.store import Store
from tests.support.keyring import MemoryKeyring
from tests.support.world import World

RELEASE = Procedure("cut-a-release", "Cutting a release.", "", ("make dist", "make upload"), "The tag exists.")


class Person(World):
    """Commands run in their own `shop` unless told otherwise."""

    def __init__(self, world, name):
        super().__init__(world.root / name)
        self.name, self.keyring = name, MemoryKeyring()
        self.shop = self.project("shop")

    @contextmanager
    def acting(self):
        before = keyring.get_keyring()
        keyring.set_keyring(self.keyring)
        with mock.patch.dict(os.environ, HOME=str(self.home), MEMTUI_HOME=str(self.data)):
            try:
                yield
            finally:
                keyring.set_keyring(before)

    @contextmanager
    def store(self):
        with self.acting(), Store() as opened:
            yield opened

    def attempt(self, *arguments, cwd=None, stdin=None):
        with self.acting():
            return super().attempt(*arguments, cwd=cwd or self.shop, stdin=stdin)

    def add(self, text, *options, **where):
        return self.json("add", text, *options, **where)["id"]

    def add_skill(self, procedure=RELEASE):
        with self.store() as store:
            return skills.approve(store, store.skills.add(project_at(store, self.shop).id, procedure)).id

    def texts(self, status="pending"):
        return sorted(memory["text"] for memory in self.memories(status))

    def approve_all(self):
        """Returns the ids."""
        ids = [memory["id"] for memory in self.memories()]
        self.run("approve", *ids)
        return ids

    def sync(self, **where):
        return self.json("team", "sync", **where)[0]

    def incoming(self):
        return self.json("incoming", "list")


class Remote:
    def __init__(self, world):
        self._world, self.path = world, world.root / "team.git"
        world.git(world.root, "init", "-q", "--bare", self.path)

    def git(self, *arguments):
        return self._world.git(self.path, *arguments)

    def head(self):
        return self.git("rev-parse", "HEAD")

    def files(self):
        return self.git("ls-tree", "-r", "--name-only", "HEAD").split()

    def everything(self):
        """Every object that it has ever been sent: contents, file names and commit messages."""
        command = ["git", "cat-file", "--batch-all-objects", "--batch"]
        return subprocess.run(command, cwd=self.path, check=True, capture_output=True).stdout.lower()

    @contextmanager
    def by_hand(self):
        """A checkout whose changes are pushed."""
        folder = self._world.root / f"checkout-{self.head().strip()}"
        self._world.git(self._world.root, "clone", "-q", self.path, folder)
        yield folder
        for arguments in (["add", "-A"], ["commit", "-qm", "By hand"], ["push", "-q"]):
            self._world.git(folder, *arguments)
