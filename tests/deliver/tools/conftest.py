import pytest

from memtui.deliver.tools import Toolbox
from memtui.sources.projects import project_at


class Agent:
    def __init__(self, folder):
        self.toolbox = Toolbox(folder, "codex", "mcp")

    def ask(self, tool, **arguments):
        return self._text(tool, arguments, failed=False)

    def refused(self, tool, **arguments):
        return self._text(tool, arguments, failed=True)

    def _text(self, tool, arguments, failed):
        result = self.toolbox.call(tool, arguments)
        assert result["isError"] is failed, result
        return result["content"][0]["text"]


@pytest.fixture
def agent(shop):
    working = Agent(shop)
    yield working
    working.toolbox.close()


@pytest.fixture
def project_id(store, shop):
    return project_at(store, shop).id
