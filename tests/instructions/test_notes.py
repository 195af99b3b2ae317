import json

import pytest

from memtui.sources.projects import project_at
from tests.support.instructions import auto_memory, write

NOTE = """---
name: staging
description: staging and demo
type: project
---

Staging shares its database with the demo.

**Why:** one licence.
**How to apply:** never wipe it.
"""
INDEX = "- [Staging](staging.md) - staging and demo\n- [Other](other.md) - more\n"


@pytest.fixture(autouse=True)
def _in_use(world, shop):
    world.claude(shop).user("hello")


def proposed(world):
    world.run("sync")
    return {memory["text"]: memory for memory in world.memories()}


def test_a_note_is_proposed_once_with_its_reason_and_its_file(world, shop):
    write(auto_memory(world, shop) / "MEMORY.md", INDEX)
    path = write(auto_memory(world, shop) / "staging.md", NOTE)
    write(shop / "CLAUDE.md", "- The user's own rule stays out.\n")
    (memory,) = proposed(world).values()
    assert memory["text"] == "Staging shares its database with the demo.\nHow to apply: never wipe it."
    assert (memory["origin"], memory["rationale"], memory["scope"]) == ("noted", "one licence.", "project")
    assert (memory["file"]["path"], memory["file"]["line"], memory["doubts"]) == (str(path), 7, [])
    assert "staging.md:7\n> Staging shares" in world.run("show", memory["id"])
    world.run("forget", memory["id"], "--yes")
    assert proposed(world) == {}


def test_each_agents_layout_is_read(world, shop):
    write(auto_memory(world, shop) / "MEMORY.md", "# Memory\n## Builds\n- The cache is in /tmp.\n  - for a day\n")
    write(auto_memory(world, shop) / "flaky.md", "## Flaky login test\n- Cause: the clock.\n- Fix: freeze it.\n")
    summary = "v1\n\n## User preferences\n- Likes small pull requests.\n\n## What's in Memory\n- See the shop topic."
    write(world.home / ".codex/memories/memory_summary.md", summary)
    write(world.home / ".gemini/GEMINI.md", "Written by the user.\n\n## Gemini Added Memories\n- The user uses fish.\n")
    write(world.home / ".gemini/projects.json", json.dumps({"projects": {str(shop): "shop"}}))
    write(world.home / ".gemini/tmp/shop/memory/MEMORY.md", "- The printer needs a VPN.\n")
    write(world.home / ".hermes/memories/USER.md", "Likes tea.\nGreen only.\n§\nLives in Oslo.")
    assert {text: memory["scope"] for text, memory in proposed(world).items()} == {
        "Builds: The cache is in /tmp.\nfor a day": "project",
        "Flaky login test: Cause: the clock.\nFix: freeze it.": "project",
        "Likes small pull requests.": "global",
        "The user uses fish.": "global",
        "The printer needs a VPN.": "project",
        "Likes tea.\nGreen only.": "global",
        "Lives in Oslo.": "global",
    }


def test_a_note_for_all_projects_is_proposed_once_and_not_given_back_to_its_author(world, shop, store):
    world.claude(world.project("blog")).user("hello")
    write(world.home / ".hermes/memories/USER.md", "Lives in Oslo.")
    (memory,) = proposed(world).values()
    world.run("approve", memory["id"])
    assert proposed(world) == {}
    assert store.instructions.already_loaded(project_at(store, shop).id) == {(memory["id"], "hermes")}
    assert "Oslo" in world.run("export", cwd=shop)


def test_a_proposal_follows_its_note_until_the_user_decides(world, shop):
    path = write(auto_memory(world, shop) / "staging.md", NOTE)
    proposed(world)
    write(path, NOTE.replace("the demo.", "sales."))
    (memory,) = proposed(world).values()
    assert "sales" in memory["text"]
    world.run("approve", memory["id"])
    path.unlink()
    assert (proposed(world), len(world.memories("approved"))) == ({}, 1)


def test_a_long_note_is_proposed_as_its_description_and_where_to_read_on(world, shop):
    write(auto_memory(world, shop) / "staging.md", NOTE + "More words. " * 200)
    (text,) = proposed(world)
    assert text.startswith("staging and demo. The details are in ~/.claude/projects/")


def test_a_note_that_the_users_file_already_says_is_doubted(world, shop):
    write(shop / "CLAUDE.md", "- The cache is in /tmp.\n")
    write(auto_memory(world, shop) / "MEMORY.md", "- The cache is in /tmp.\n")
    assert proposed(world)["The cache is in /tmp."]["doubts"] == ["It is already in CLAUDE.md:1."]


def test_rejecting_offers_to_delete_the_note_and_its_line_in_the_index(world, shop):
    index = write(auto_memory(world, shop) / "MEMORY.md", INDEX)
    path = write(auto_memory(world, shop) / "staging.md", "\ufeff" + NOTE)
    (memory,) = proposed(world).values()
    assert f"instructions remove-note {memory['id']}" in world.attempt("reject", memory["id"]).stderr
    assert path.exists()
    world.run("instructions", "remove-note", memory["id"], "--yes")
    assert (path.exists(), index.read_text()) == (False, "- [Other](other.md) - more\n")
    assert "no note that an agent still has" in world.error("instructions", "remove-note", memory["id"], "--yes")
    world.run("undo")
    assert (path.read_text(), index.read_text()) == ("\ufeff" + NOTE, INDEX)
    assert proposed(world) == {}


@pytest.mark.parametrize(("text", "rest"), [("A one.", "B two.\n§\nC 3."), ("B two.", "A one.\n§\nC 3.")])
def test_deleting_one_of_hermes_notes_takes_its_separator(world, text, rest):
    path = write(world.home / ".hermes/memories/MEMORY.md", "A one.\n§\nB two.\n§\nC 3.")
    world.run("instructions", "remove-note", proposed(world)[text]["id"], "--yes")
    assert path.read_text() == rest
