import pytest

from memtui.sources.projects import project_at
from tests.support.hooks import Agent


@pytest.fixture
def project_id(store, shop):
    return project_at(store, shop).id


@pytest.fixture
def claude(world, shop):
    """Claude Code in a project that has one rule."""
    world.run("add", "Use pnpm here, never npm.", cwd=shop)
    return Agent(shop)
