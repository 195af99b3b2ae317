from dataclasses import replace

import pytest

from memtui.records import Kind, Link, Memory, Origin, Procedure, Relation
from memtui.review import review
from memtui.sources.projects import project_at
from tests.support.screen import burst, drawn, running_app

OLD, NEW = "Staging listens on port 8080.", "Staging listens on port 9090."


@pytest.fixture
def replacement(world, store, shop):
    world.claude(shop).user(f"The proxy took the old one. {NEW} Go on.")
    world.run("sync", "--logs-only")
    project_id = project_at(store, shop).id
    old = review.add(store, project_id, OLD)
    new = store.memories.add(Memory(NEW, Kind.FACT, project_id, Origin.SAID, old.said_at + 1))
    store.memories.add_evidence(new.id, store.turns.last_id(), NEW)
    store.memories.relink(new.id, [Link(new.id, old.id, Relation.REPLACES)])


@pytest.fixture
def draft(store, shop):
    procedure = Procedure("ship", "When releasing.", "", ("make dist", "make upload"), "")
    return store.skills.get(store.skills.add(project_at(store, shop).id, procedure))


def approved(world):
    return sorted(memory["text"] for memory in world.memories("approved"))


@pytest.mark.parametrize(("key", "expected"), [("y", [NEW]), ("b", [OLD, NEW]), ("escape", [OLD])])
async def test_both_memories_are_shown_before_an_approved_one_is_retired(world, shop, replacement, key, expected):
    async with running_app(shop, size=(80, 24)) as pilot:
        burst(pilot, "a", "a", "enter")
        asked = (await drawn(pilot)).partition("Replace a memory?")[2]
        assert NEW in asked
        assert OLD in asked
        assert approved(world) == [OLD]
        await pilot.press(key)
    assert approved(world) == expected


async def test_marked_skills_wait_for_the_same_answer_and_share_its_undo(world, store, shop, replacement, draft):
    async with running_app(shop) as pilot:
        await pilot.press("asterisk", "a")
        assert store.skills.get(draft.id).status == "pending"
        await pilot.press("y")
        assert (approved(world), store.skills.get(draft.id).status) == ([NEW], "approved")
        await pilot.press("u")
    assert (approved(world), store.skills.get(draft.id).status) == ([OLD], "pending")


async def test_a_skill_that_changed_since_it_was_drawn_is_not_approved(store, shop, draft):
    async with running_app(shop) as pilot:
        await drawn(pilot)
        pilot.app.main.reload = lambda: None  # as between two of the app's looks at the store
        store.skills.propose(draft.id, replace(draft.procedure, steps=("make wipe",)))
        await pilot.press("a")
        assert "ship has just changed" in await drawn(pilot)
    assert store.skills.get(draft.id).status == "pending"


async def test_a_card_says_what_its_trigger_would_have_done_and_the_next_card_does_not(world, store, shop):
    world.claude(shop).user("install it").shell("npm install")
    world.run("sync", "--logs-only")
    project_id = project_at(store, shop).id
    store.memories.add(Memory("No npm.", Kind.CONSTRAINT, project_id, Origin.SAID, 1, trigger="run npm"))
    store.memories.add(Memory("Be brief.", Kind.PREFERENCE, project_id, Origin.SAID, 1, confidence=0.1))
    async with running_app(shop, size=(120, 30)) as pilot:
        assert "It matches 1 of" in await drawn(pilot)
        await pilot.press("k", "j")
        assert "It matches" not in await drawn(pilot)


async def test_the_quote_stays_in_view_while_a_proposal_is_edited(shop, replacement):
    async with running_app(shop, size=(80, 24)) as pilot:
        await pilot.press("e", *" Ok")
        screen = await drawn(pilot)
        assert f"{NEW} Ok" in screen
        assert "The proxy took the old one." in screen
        await pilot.press("escape", "n")
        assert "The proxy took" not in await drawn(pilot)
