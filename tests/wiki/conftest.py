import pytest

from memtui.sources.projects import project_at
from memtui.wiki.index import index_wiki
from memtui.wiki.reading import read_page
from memtui.wiki.report import report


class Docs:
    """A repository of documents, indexed whenever some are saved."""

    def __init__(self, store, folder):
        self.store, self.folder, self.project = store, folder, project_at(store, folder)

    def save(self, files):
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.index()

    def index(self):
        return index_wiki(self.store, self.project, self.folder)

    def read(self, name):
        return read_page(self.store, self.project.id, name)

    def report(self):
        return report(self.store, self.project.id)

    def paths(self):
        return [page.path for page in self.store.wiki.pages(self.project.id)]

    def broken(self):
        return [link.target for link in self.report().broken]


@pytest.fixture
def docs(store, shop):
    return Docs(store, shop)


@pytest.fixture
def manual(docs):
    docs.save(
        {
            "README.md": "# Shop\nSee [deploying](docs/deploy.md).\n",
            "docs/deploy.md": "# Deploying\nIf it fails, [go back](rollback.md#database).\n\n"
            "## Prices\nThey pass through `round_cents` in money.py. See <https://example.com/tax>, [old](gone.md).\n",
            "docs/rollback.md": "# Rolling back\nRedeploy the previous tag.\n\n## Database\nRestore the snapshot.\n",
            "docs/lunch.md": "# Lunch\nThe canteen serves soup and sandwiches at noon.\n",
            "money.py": "def round_cents(amount):\n    return round(amount, 2)\n",
        }
    )
    return docs
