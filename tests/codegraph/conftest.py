from textwrap import dedent

import pytest

from memtui.codegraph.index import index_project
from memtui.sources.projects import project_at
from memtui.store.code.records import EdgeKind


class Repository:
    """A git project whose files are written and then indexed."""

    def __init__(self, world, store, folder):
        self.world, self.store, self.folder = world, store, folder
        self.project = project_at(store, folder)
        self.id = self.project.id

    def save(self, files):
        """A text of None deletes the file."""
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())

    def write(self, files):
        self.save(files)
        return self.index()

    def index(self):
        return index_project(self.store, self.project, self.folder)

    def commit(self, subject="Work"):
        self.world.git(self.folder, "add", "-A")
        self.world.git(self.folder, "commit", "-q", "-m", subject)

    def edges(self, kind=EdgeKind.CALLS):
        return {f"{e.source.qualified} > {e.target.qualified}" for e in self.store.code.symbols.edges(self.id, [kind])}

    def run(self, *arguments):
        return self.world.run("code", *arguments, cwd=self.folder)

    def json(self, *arguments):
        return self.world.json("code", *arguments, cwd=self.folder)

    def error(self, *arguments):
        return self.world.error("code", *arguments, cwd=self.folder)


@pytest.fixture
def repo(world, store, shop):
    return Repository(world, store, shop)


@pytest.fixture
def till(repo):
    """`render` calls `total`, which calls `round_cents`; a test calls `render`."""
    repo.write(
        {
            "shop/__init__.py": "",
            "shop/money.py": "def round_cents(amount):\n    return round(amount, 2)\n\n\ndef tax(_):\n    return 0\n",
            "shop/cart.py": """
                from .money import round_cents


                class Cart:
                    def __init__(self):
                        self.prices = []

                    def total(self):
                        return round_cents(sum(self.prices))
            """,
            "shop/page.py": "from shop.cart import Cart\n\n\ndef render():\n    return Cart().total()\n",
            "tests/test_page.py": "from shop import page\n\n\ndef test_render():\n    assert page.render() == 0\n",
        }
    )
    return repo
