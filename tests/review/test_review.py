import pytest

from memtui.errors import MemtuiError
from memtui.review import review


@pytest.fixture
def rule(world, shop):
    return world.json("add", "Use pnpm, never npm.", cwd=shop)["id"]


def test_every_change_keeps_a_version_and_undo_walks_back_through_them(world, rule):
    world.run("edit", rule, "--text", "Use pnpm 9.")
    world.run("edit", rule, "--kind", "fact", "--scope", "global")
    world.run("reject", rule)
    for _ in range(3):
        world.run("undo")
    memory = world.json("show", rule)
    assert [memory[key] for key in ("text", "kind", "scope", "status")] == [
        "Use pnpm, never npm.",
        "convention",
        "project",
        "approved",
    ]
    assert [version["text"] for version in memory["versions"]].count("Use pnpm 9.") == 5
    world.run("undo")
    assert world.memories("approved") == []


def test_an_act_on_several_is_all_or_nothing(world, rule):
    world.error("reject", rule, 999)
    assert len(world.memories("approved")) == 1


def test_undoing_a_replacement_brings_the_old_rule_back(world, shop, models):
    old = world.json("add", "The staging server runs on port 8080.", cwd=shop)["id"]
    new = world.json("add", "The staging server runs on port 9090 now.", cwd=shop)["id"]
    assert len(world.memories("approved")) == 2
    world.run("approve", new, "--keep-both")
    assert world.memories("superseded") == []
    world.run("approve", new)
    assert [memory["id"] for memory in world.memories("superseded")] == [old]
    world.run("undo")
    assert len(world.memories("approved")) == 2


@pytest.mark.parametrize("again", ["Never use npm; always use pnpm.", "The user wants pnpm instead of npm."])
def test_a_rule_turned_around_is_the_same_rule(world, shop, models, rule, again):
    assert world.json("add", again, cwd=shop)["related"] == [{"id": rule, "relation": "same"}]


def test_one_projects_exception_does_not_retire_a_global_rule(world, shop, models):
    world.run("add", "Indent with tabs, never spaces.", "--global")
    new = world.json("add", "Indent with spaces, never tabs.", cwd=shop)
    assert new["related"][0]["relation"] == "replaces"
    world.run("approve", new["id"])
    assert world.memories("superseded") == []


def test_merged_projects_share_memory_and_future_sessions_until_it_is_undone(world, shop, rule):
    blog = world.project("blog")
    world.run("add", "Posts are Markdown.", cwd=blog)
    ids = {project["name"]: project["id"] for project in world.json("projects")}
    world.run("projects", "merge", ids["blog"], ids["shop"])
    assert "pnpm" in world.run("export", cwd=blog)
    assert "Markdown" in world.run("export", cwd=shop)
    world.run("undo")
    assert "pnpm" not in world.run("export", cwd=blog)
    assert "Markdown" in world.run("export", cwd=blog)


def test_a_secret_typed_into_a_memory_is_not_stored(world, rule):
    token = "ghp_" + "a1B2" * 9
    world.run("add", f"Push with {token}")
    world.run("edit", rule, "--text", f"Pull with {token}")
    assert not world.stored(token)


def test_a_passage_is_remembered_only_if_it_is_in_the_turn(world, shop, store):
    world.claude(shop).user("The cache lives in Redis. Flush it.")
    world.run("sync", "--logs-only")
    turn = store.turns.last_id()
    with pytest.raises(MemtuiError, match="not in the turn"):
        review.remember(store, turn, "The cache lives in Memcached.")
    assert review.remember(store, turn, "The cache lives in Redis.").times == 1
    assert len(store.memories.of(None)) == 1


def test_a_memory_edited_in_the_users_editor_is_saved(world, rule, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i s/pnpm/bun/")
    assert world.json("edit", rule)["text"] == "Use bun, never npm."


def test_searching_memories_finds_by_meaning_and_puts_the_superseded_last(world, shop, models):
    world.run("add", "Deploys go out on Friday.", cwd=shop)
    world.run("approve", world.json("add", "Deploys go out on Monday now.", cwd=shop)["id"])
    hits = world.json("search", "do we ship to production on Friday?", "--in", "memories", cwd=shop)
    assert [hit["status"] for hit in hits] == ["approved", "superseded"]
