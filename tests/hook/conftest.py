import pytest

from tests.support.hooks import Agent


@pytest.fixture
def claude(world, shop):
    """Claude Code in a project that has one rule."""
    world.run("add", "Use pnpm here, never npm.", cwd=shop)
    return Agent(shop)
