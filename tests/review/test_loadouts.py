from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.core.loadouts import Loadout
from memtui.deliver import formats, packs
from memtui.deliver.connect.skills import install_skills
from memtui.deliver.items import Item, Section
from memtui.deliver.tools import Toolbox
from memtui.distill.layers.scenarios import scenarios
from memtui.review import layers, skills
from memtui.sources.projects import project_at
from tests.review.conftest import CENTS, PNPM, SECRET
from tests.support.hooks import Agent
from tests.support.people import RELEASE


@pytest.fixture
def strict(world, shop, rules):
    """Claude Code gets the constraints and nothing else."""
    world.run("loadouts", "create", "strict", "constraints", cwd=shop)
    world.run("loadouts", "bind", "strict", "--agent", "claude")


def ask(shop, tool, role="", **arguments):
    with closing(Toolbox(shop, "claude-code", "mcp", role)) as toolbox:
        return toolbox.call(tool, arguments)["content"][0]["text"]


def test_every_hook_honours_the_agents_loadout_and_other_agents_get_everything(shop, strict):
    start = Agent(shop).start()
    assert SECRET in start
    assert PNPM not in start
    assert Agent(shop, "two").prompt("should I install it with pnpm?") == ""
    assert Agent(shop, "three").bash("npm install") == ""
    assert PNPM in Agent(shop, "four", name="codex").prompt("should I install it with pnpm?")
    assert PNPM in Agent(shop, "five", name="codex").bash("npm install")


def test_every_tool_honours_it(world, shop, store, rules, strict):
    (shop / "README.md").write_text("# Shop\n\nRefunds take a week.\n")
    (shop / "cart.py").write_text("def total():\n    return 0\n")
    world.claude(shop).user("the pnpm store is full")
    skills.approve(store, store.skills.add(project_at(store, shop).id, RELEASE))
    for command in (["edit", rules[PNPM], "--scope", "global"], ["sync"], ["code", "index"], ["wiki", "index"]):
        world.run(*command, cwd=shop)
    calls = {
        "pnpm": ("search", {"query": "pnpm"}),
        "cents": ("get_context", {"task": "cents"}),
        "never npm": ("read", {"kind": "persona"}),
        "make dist": ("read", {"kind": "skill", "name": RELEASE.name}),
        "a week": ("wiki_read", {"page": "Shop"}),
        "take a week": ("wiki_search", {"query": "refunds"}),
        "return 0": ("code_definition", {"name": "total"}),
    }
    assert [word for word, (tool, given) in calls.items() if word in ask(shop, tool, **given)] == []
    assert "out of your loadout, strict" in ask(shop, "code_find")
    world.run("loadouts", "unbind", "--agent", "claude")
    assert [word for word, (tool, given) in calls.items() if word not in ask(shop, tool, **given)] == []


def test_a_role_wins_over_the_agent_however_it_is_named(world, shop, rules, strict, monkeypatch):
    world.run("loadouts", "create", "money", rules[CENTS], cwd=shop)
    world.run("loadouts", "bind", "money", "--role", "reviewer", "--role", "scout")
    for number, kind in enumerate(["code-reviewer", "Explore"]):
        assert CENTS in Agent(shop).send("SubagentStart", agent_id=str(number), agent_type=kind)
    assert CENTS in ask(shop, "get_context", role="reviewer")
    assert CENTS not in Agent(shop).send("SubagentStart", agent_id="9", agent_type="planner")
    monkeypatch.setenv("MEMTUI_ROLE", "reviewer")
    assert CENTS in Agent(shop, "two").start()
    assert SECRET not in world.run("export", "--agent", "claude", cwd=shop)


def test_it_narrows_before_ranking_with_a_sidecar_too(world, shop, models):
    for number in range(7):
        world.run("add", f"Run the refund tests with seed {number}.", "--kind", "fact", cwd=shop)
    world.run("add", "A refund needs a second approver.", "--kind", "constraint", cwd=shop)
    world.run("loadouts", "create", "strict", "constraints")
    world.run("loadouts", "bind", "strict", "--agent", "claude")
    with world.sidecar():
        assert "second approver" in Agent(shop).prompt("run the refund tests, and approve the refund")
        assert "second approver" in ask(shop, "search", query="run the refund tests", limit=1)


def test_a_priority_decides_what_fits_into_the_budget_and_zero_leaves_out(world, shop, rules):
    for number in range(9):
        world.run("add", f"Never deploy service number {number} on a Friday.", "--kind", "constraint", cwd=shop)
    world.run("loadouts", "create", "small", "memories", "--budget", 60)
    assert CENTS not in world.run("export", "--loadout", "small", cwd=shop)
    world.run("loadouts", "add", "small", rules[CENTS], "--priority", 9)
    world.run("loadouts", "add", "small", rules[PNPM], "--priority", 0)
    pack = world.json("export", "--loadout", "small", cwd=shop)
    assert CENTS in pack["text"]
    assert pack["tokens"] <= 60
    assert [item["why"] for item in pack["withheld"]] == ["not in the loadout small"]


@given(st.lists(st.tuples(st.sampled_from(Section), st.integers(1, 9)), max_size=40), st.integers(50, 400))
def test_no_item_takes_the_room_of_an_equal_one_of_higher_priority(drawn, budget):
    items = [Item(f"memory:{n}", Section.RULES, f"- rule number {n:03}", "") for n in range(len(drawn))]
    loadout = Loadout(1, "any", 0, {item.key: priority for item, (_, priority) in zip(items, drawn, strict=True)})
    pack = packs.fit("shop", items, budget, loadout=loadout)
    inside, outside = ([loadout.priority(item.key) for item in part] for part in (pack.included, pack.no_room))
    assert pack.tokens <= budget
    assert min(inside, default=9) >= max(outside, default=0)


def test_an_agents_kept_file_and_skill_folder_follow_its_loadout(world, shop, store, strict):
    skills.approve(store, store.skills.add(project_at(store, shop).id, RELEASE))
    world.run("connect", "claude", "--yes")
    world.run("export", "--format", "claude", "--keep-current", cwd=shop)
    assert PNPM not in (shop / "CLAUDE.md").read_text()
    assert not list(shop.rglob("SKILL.md"))
    world.run("loadouts", "add", "strict", "conventions", "skills")
    formats.refresh_kept(store)
    install_skills(store)
    assert PNPM in (shop / "CLAUDE.md").read_text()
    assert list(shop.rglob("SKILL.md"))


def test_each_change_to_a_loadout_can_be_undone(world, shop, strict):
    before = world.json("loadouts", "list")
    for act in (["delete", "strict"], ["edit", "strict", "--name", "x", "--budget", 99], ["add", "strict", "wiki"]):
        world.run("loadouts", *act)
        assert world.json("loadouts", "list") != before
        world.run("undo")
        assert world.json("loadouts", "list") == before
    world.run("undo"), world.run("undo")
    assert world.json("loadouts", "list") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create", "Strict"], "already"),
        (["create", "a b"], "will not do"),
        (["create", "tiny", "--budget", 5], "A budget is"),
        (["add", "strict", "memory:99"], "no asset"),
        (["add", "strict", "wiki", "--priority", 10], "from 1 to 9"),
        (["remove", "strict", "1"], "--priority 0"),
        (["bind", "strict"], "--agent or --role"),
        (["show", "loose"], "no loadout"),
    ],
)
def test_a_mistake_is_named(world, strict, arguments, cause):
    assert cause in world.error("loadouts", *arguments)
    assert [each["name"] for each in world.json("loadouts", "list")] == ["strict"]


def test_a_page_that_is_left_out_shows_neither_in_links_nor_in_suggestions(world, shop):
    (shop / "README.md").write_text("# Shop\n\nRefunds take a week.\n")
    (shop / "plan.md").write_text("# Layoffs\n\nSee [the shop](README.md).\n\n## Who goes\n\nNot settled.\n")
    world.run("wiki", "index", cwd=shop)
    calls = [{"page": "Shop"}, {"page": "Payoffs"}, {"page": "plan.md", "section": "x"}]
    assert all("Layoffs" in ask(shop, "wiki_read", **given) for given in calls)
    world.run("loadouts", "create", "readme", "wiki:README.md", cwd=shop)
    world.run("loadouts", "bind", "readme", "--agent", "claude")
    assert not any("Layoffs" in ask(shop, "wiki_read", **given) for given in calls)
    assert "a week" in ask(shop, "wiki_read", page="Shop")


def test_a_scenario_comes_without_its_note_and_sessions_where_they_are_left_out(world, shop, store, rules, strict):
    log = world.claude(shop).user(SECRET)
    world.run("sync", "--logs-only")
    store.memories.add_evidence(rules[SECRET], store.turns.of(store.sessions.named(log.id).id)[0].id, SECRET)
    layers.move_memories(store, [rules[SECRET], rules[CENTS]], "Payments")
    [found] = [each for each in scenarios(store, project_at(store, shop).id) if each.name == "Payments"]
    layers.note_scenario(store, found, "Mind the rounding.")
    words = [SECRET, "rounding", log.id]
    assert [word in ask(shop, "read", kind="scenario", name="Payments") for word in words] == [True, False, False]
    world.run("loadouts", "unbind", "--agent", "claude")
    assert all(word in ask(shop, "read", kind="scenario", name="Payments") for word in words)


def test_the_memory_folder_has_no_code_map_unless_the_loadout_has(world, shop, strict):
    (shop / "cart.py").write_text("def total():\n    return 0\n")
    world.run("code", "index", cwd=shop)
    for options, has_it in (([], True), (["--loadout", "strict"], False)):
        world.run("export", "--format", "folder", *options, cwd=shop)
        assert ("python" in (shop / ".agent-memory/project-structure.json").read_text().lower()) == has_it
