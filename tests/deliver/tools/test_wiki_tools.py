import pytest

from memtui.core import marker


@pytest.fixture
def indexed(world, shop):
    (shop / "README.md").write_text("# Shop\n\nSee [deploying](guide.md#deploying).\n")
    (shop / "guide.md").write_text("# Guide\n\n## Testing\n\nRun pytest.\n\n## Deploying\n\nShip it by zeppelin.\n")
    world.run("wiki", "index", cwd=shop)


def test_a_section_is_found_and_read_with_its_backlinks(agent, store, project_id, indexed):
    assert "guide.md: Guide" in agent.ask("wiki_search")
    assert "Ship it by zeppelin" in agent.ask("wiki_search", query="zeppelin")
    text = agent.ask("wiki_read", page="Guide", section="Deploying")
    assert "Shop (README.md)" in text.partition("> Ship it by zeppelin.")[2]
    assert "pytest" not in text
    assert marker.strip(text.removesuffix(f"{marker.END}\n")) == ""
    assert store.deliveries.recent(project_id, 1)[0].item == "wiki:guide.md"


def test_a_long_page_opens_with_its_outline(agent, shop, indexed):
    (shop / "long.md").write_text("# Long\n\n" + "Some words.\n" * 2000 + "\n## Appendix\n\nThe end.\n")
    assert "Long; Appendix" in agent.ask("wiki_read", page="long.md")


def test_a_page_that_has_since_been_ignored_is_not_read(agent, shop, indexed):
    (shop / ".gitignore").write_text("guide.md\n")
    assert "No page" in agent.refused("wiki_read", page="guide.md")
    assert "zeppelin" not in agent.ask("wiki_search", query="zeppelin")


def test_a_project_that_is_not_indexed_is_not_read(agent, shop):
    (shop / "README.md").write_text("# Shop\n")
    assert "memtui wiki index" in agent.refused("wiki_read", page="README.md")
