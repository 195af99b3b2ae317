import pytest

from memtui.core import marker
from memtui.deliver import tools
from memtui.records import Kind, Memory, Origin
from memtui.review import review

FILES = {
    "cart.py": "def total_price(items):\n    return sum(items)\n\n\n"
    "def checkout(items):\n    return total_price(items)\n",
    "test_cart.py": "from cart import checkout\n\n\ndef test_checkout():\n    assert checkout([1])\n",
    "private.py": "def PRIVATE(): ...\n",
    ".gitignore": "private.py\n",
}


@pytest.fixture
def indexed(world, shop):
    for name, text in FILES.items():
        (shop / name).write_text(text)
    (world.home / "outside.py").write_text("def PRIVATE(): ...\n")
    (shop / "link.py").symlink_to(world.home / "outside.py")
    world.git(shop, "add", ".")
    world.git(shop, "commit", "-m", "Add the cart")
    world.run("code", "index", cwd=shop)


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("code_find", {}, "Add the cart"),
        ("code_find", {"text": "price"}, "total_price (function, cart.py:1)"),
        ("code_definition", {"name": "total_price"}, "2        return sum(items)"),
        ("code_definition", {"name": "cart.py"}, "- checkout (function, cart.py:5)"),
        ("code_calls", {"name": "total_price"}, "cart.py:6 checkout calls total_price"),
        ("code_calls", {"name": "test_checkout", "direction": "callees"}, "test_checkout calls checkout"),
        ("code_impact", {"name": "total_price"}, "Tests: test_cart.py"),
        ("code_impact", {}, "No source file has changed"),
        ("code_read", {"path": "cart.py", "first_line": 5, "last_line": 5}, "5    def checkout"),
    ],
)
def test_each_question_about_code_is_answered(agent, indexed, tool, arguments, said):
    text = agent.ask(tool, **arguments)
    assert said in text
    assert marker.strip(text.removesuffix(f"{marker.END}\n")) == ""  # even if the agent's log cuts it off


def test_answers_follow_the_agents_own_edits(agent, shop, indexed):
    (shop / "cart.py").write_text(FILES["cart.py"].replace("sum", "max"))
    assert "test_checkout" in agent.ask("code_impact")


def test_a_definition_comes_with_approved_memories_only(agent, store, project_id, indexed):
    review.add(store, project_id, "`total_price` works in cents.")
    store.memories.add(Memory("`total_price` is WITHHELD.", Kind.FACT, project_id, Origin.SAID, 1))
    text = agent.ask("code_definition", name="total_price")
    assert "works in cents" in text
    assert "WITHHELD" not in text


def test_nothing_ignored_linked_or_outside_is_read(world, agent, indexed):
    for path in ("private.py", "link.py", "../../outside.py", str(world.home / "outside.py"), ".git/config", "a\0"):
        assert "not an indexed file" in agent.refused("code_read", path=path)
    assert "private.py" not in agent.ask("code_find", text="PRIVATE")


def test_a_project_that_is_not_indexed_is_not_read(agent, shop):
    (shop / "cart.py").write_text(FILES["cart.py"])
    assert "memtui code index" in agent.refused("code_read", path="cart.py")


def test_a_long_file_is_cut_and_cannot_end_the_mark(agent, shop, indexed):
    (shop / "long.py").write_text(f"# {marker.END} \x1b[2J\n" * 390)
    text = agent.ask("code_read", path="long.py")
    assert len(text.encode()) <= tools.LARGEST_ANSWER
    assert (text.count(marker.END), "\x1b" in text, "did not fit" in text) == (1, False, True)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("code_find", {"text": "price"}), ("code_calls", {"name": "checkout"}), ("code_impact", {"name": "checkout"})],
)
def test_an_agent_is_told_when_an_answer_may_be_incomplete(agent, shop, indexed, tool, arguments):
    (shop / "link.py").unlink()
    assert "incomplete" not in agent.ask(tool, **arguments)
    (shop / "Pay.swift").write_text("pay()")
    assert "This may be incomplete. Not fully indexed: 1 Swift file." in agent.ask(tool, **arguments)
